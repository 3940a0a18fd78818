import type { Source } from "@/api/types";
import { KINDS } from "@/flags/wording";
import { count, dotted, percent } from "@/ui/words";
import type { Rule } from "./queries";

export type Topic = Rule["kinds"][number];

export const TOPICS: Record<Topic, string> = {
  ...KINDS,
  high_intensity_alone: "High intensity in one face",
  camera_silent: "Silent camera or full disk",
};
export const ALERT_TOPICS: Topic[] = ["group_shift", "high_intensity", "camera_silent"];
export const EVENTS: Record<Rule["events"][number], string> = {
  raised: "Raised",
  updated: "Updated",
  ended: "Ended",
  judged: "Judged",
};
export const DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
export const PICTURES: Record<Rule["picture"], string> = {
  none: "No picture",
  anonymous: "Line drawing",
  footage: "Camera picture",
};

export const USUAL_RULE: Rule = {
  every_source: true,
  sources: [],
  kinds: ALERT_TOPICS,
  events: ["raised"],
  min_strength: 0,
  days: [1, 2, 3, 4, 5, 6, 7],
  from_time: null,
  until_time: null,
  quiet_seconds: 0,
  picture: "none",
};

export function period(seconds: number): string {
  if (seconds % 60) return count(seconds, "second");
  return seconds % 3600 ? count(seconds / 60, "minute") : count(seconds / 3600, "hour");
}

/** A rule in a line, which leaves out what does not narrow it. */
export function describeRule(rule: Rule, sources: Pick<Source, "id" | "name">[]): string {
  const names = sources.filter(({ id }) => rule.sources.includes(id)).map(({ name }) => name);
  const days = DAYS.filter((_, index) => rule.days.includes(index + 1));
  return dotted([
    rule.kinds.map((kind) => TOPICS[kind]).join(", "),
    rule.events.join() !== "raised" && `when ${rule.events.join(", ")}`,
    rule.every_source ? "every source" : names.join(", ") || "no source",
    rule.min_strength && `strength ${percent(rule.min_strength)} or more`,
    days.length < 7 && days.join(", "),
    rule.from_time && `${rule.from_time.slice(0, 5)} to ${rule.until_time?.slice(0, 5)}`,
    rule.quiet_seconds && `then quiet for ${period(rule.quiet_seconds)}`,
    rule.picture !== "none" && `with a ${PICTURES[rule.picture].toLowerCase()}`,
  ]);
}

/** Why a rule cannot be saved. */
export function faultIn(rule: Rule): string | undefined {
  if (!rule.kinds.length) return "Choose something to send.";
  if (!rule.events.length) return "Choose when to send it.";
  if (!rule.days.length) return "Choose at least one day.";
  if (!rule.from_time !== !rule.until_time) return "Give both times, or neither.";
}
