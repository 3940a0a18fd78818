import * as fc from "fast-check";
import { expect, test } from "vitest";
import { setTimeZone } from "@/time/format";
import { clockTicks, DAY, HOUR, secondsOf, timeOf } from "./clock";

const labels = (from: string, length: number, most: number) =>
  clockTicks({ start: secondsOf(from), end: secondsOf(from) + length }, most).map(({ label }) => label);

test("the ruler repeats the hour that the clocks repeat, and skips the one that they skip", () => {
  setTimeZone("Europe/Berlin");
  expect(labels("2026-10-24T23:00Z", 3 * HOUR, 3)).toEqual(["01:00", "02:00", "02:00", "03:00"]);
  expect(labels("2026-03-29T00:00Z", 2 * HOUR, 2)).toEqual(["01:00", "03:00", "04:00"]);
});

test("days begin at the site's midnight, on both sides of a change", () => {
  const zones = fc.constantFrom("Europe/Berlin", "America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe");
  fc.assert(
    fc.property(zones, fc.integer({ min: 0, max: 365 * DAY }), fc.integer({ min: 6, max: 30 }), (zone, after, days) => {
      setTimeZone(zone);
      const start = secondsOf("2026-01-01T00:00Z") + after;
      const ticks = clockTicks({ start, end: start + days * DAY }, 8);
      expect(new Set(ticks.map(({ t }) => timeOf(t)))).toEqual(new Set(["00:00:00"]));
      expect(ticks.length).toBeLessThanOrEqual(9);
    }),
    { seed: 1 },
  );
});
