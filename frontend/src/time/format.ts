const pad = (value: number) => String(value).padStart(2, "0");

const formatsIn = (timeZone?: string) => ({
  timeZone,
  day: new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone }),
  // Swedish writes 2026-03-01 23:59:58.
  plain: new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "medium", timeZone }),
});

let formats = formatsIn();

/** Times are shown in the server's zone, which is the cameras', wherever the browser is. */
export function setTimeZone(zone: string) {
  formats = formatsIn(zone);
}

/** Seconds as 0:09, 1:02:03 or, with tenths, 0:09.2. */
export function elapsed(seconds: number, tenths = false): string {
  const all = Math.floor(Math.max(0, seconds) * 10 + 0.01);
  const whole = Math.floor(all / 10);
  const minutes = Math.floor(whole / 60);
  const head = minutes < 60 ? String(minutes) : `${Math.floor(minutes / 60)}:${pad(minutes % 60)}`;
  return `${head}:${pad(whole % 60)}${tenths ? `.${all % 10}` : ""}`;
}

const timeOfDay = (when: string | Date) => formats.plain.format(new Date(when)).slice(-8);

export function secondsSinceMidnight(when: string): number {
  const [hours, minutes, seconds] = timeOfDay(when).split(":").map(Number);
  return hours * 3600 + minutes * 60 + seconds + new Date(when).getMilliseconds() / 1000;
}

/** A moment of a recording: on the camera's clock where the start is known, else counted from the first frame. */
export function moment(t: number, startedAt: string | null, tenths = false): string {
  if (!startedAt) return elapsed(t, tenths);
  const date = new Date(Date.parse(startedAt) + Math.round(t * 1000));
  return timeOfDay(date) + (tenths ? `.${Math.floor(date.getMilliseconds() / 100)}` : "");
}

export const day = (when: string) => formats.day.format(new Date(when));

export const dayAndTime = (when: string) => `${day(when)}, ${timeOfDay(when)}`;

const WITH_OFFSET = /T.*(Z|[+-][\d:]+)$/;

/** The value of an `<input type="datetime-local">`. A time with no offset is on the site's clock already. */
export const inputValue = (when: string) =>
  WITH_OFFSET.test(when) && !isNaN(Date.parse(when)) ? formats.plain.format(new Date(when)).replace(" ", "T") : when;

export const today = () => inputValue(new Date().toISOString()).slice(0, 10);
