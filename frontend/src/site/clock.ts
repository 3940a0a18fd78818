/** The site's wall clock. Times are seconds since 1970. */
import { inputValue } from "@/time/format";
import { lengthOf, type Span, ticks } from "@/timeline/span";

export const [MINUTE, HOUR, DAY] = [60, 3600, 86400];

export const iso = (t: number) => new Date(Math.round(t * 1000)).toISOString().replace(".000", "");

export const secondsOf = (when: string) => Date.parse(when) / 1000;

/** What the site's clock reads, as if that were UTC. */
const wall = (t: number) => secondsOf(`${inputValue(iso(Math.floor(t)))}Z`);

const offsetAt = (t: number) => wall(t) - Math.floor(t);

const DAY_FORMAT = { weekday: "short", day: "numeric", month: "short", timeZone: "UTC" } as const;
const shortDay = new Intl.DateTimeFormat(undefined, DAY_FORMAT);
const longDay = new Intl.DateTimeFormat(undefined, { ...DAY_FORMAT, year: "numeric" });

export const dayOf = (t: number, year = false) => (year ? longDay : shortDay).format(wall(t) * 1000);

const dateOf = (t: number) => iso(wall(t)).slice(0, 10);

export const timeOf = (t: number, seconds = true) => iso(wall(t)).slice(11, seconds ? 19 : 16);

export function spanInWords({ start, end }: Span): string {
  const seconds = end - start < 10 * MINUTE;
  const lastDay = dateOf(start) === dateOf(end) ? "" : `${dayOf(end)}, `;
  return `${dayOf(start)}, ${timeOf(start, seconds)} – ${lastDay}${timeOf(end, seconds)}`;
}

interface Tick {
  t: number;
  label: string;
  isMidnight: boolean;
}

/** At most about `most` times that are round on the site's clock, on both sides of a change of that clock. */
export function clockTicks(span: Span, most: number): Tick[] {
  const room = Math.min(most, lengthOf(span));
  const days = Math.ceil(lengthOf(span) / room / DAY);
  const found = [...new Set([span.start, span.end].map(offsetAt))].flatMap((offset) => {
    const { step, times } = ticks(span, room * days, offset);
    return times
      .filter((t) => offsetAt(t) === offset && ((t + offset) / step) % days === 0)
      .map((t) => {
        const isMidnight = (t + offset) % DAY === 0;
        return { t, isMidnight, label: isMidnight ? dayOf(t) : timeOf(t, step < MINUTE) };
      });
  });
  return found.sort((a, b) => a.t - b.t);
}
