import { expect, test } from "vitest";
import examples from "./examples.json"; // the server's tests read them too
import { elapsed, inputValue, moment, secondsSinceMidnight, setTimeZone } from "./format";

test.each(examples as [number, string][])("%f seconds read %s", (seconds, text) =>
  expect(elapsed(seconds, true)).toBe(text),
);

test("the camera's clock runs past midnight in its own zone", () => {
  setTimeZone("Europe/Kyiv");
  const start = "2026-03-01T21:59:58Z";
  expect(secondsSinceMidnight(start)).toBe(86398);
  expect(moment(3.2, start, true)).toBe("00:00:01.2");
  expect(inputValue(start)).toBe("2026-03-01T23:59:58");
  expect(inputValue("2026-03-01T21:40")).toBe("2026-03-01T21:40");
});
