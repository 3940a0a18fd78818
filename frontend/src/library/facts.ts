import type { Recording } from "@/api/types";
import { dayAndTime, elapsed } from "@/time/format";
import { count, dotted } from "@/ui/words";

/** The camera and its clock. The file's name stands in for a clock that is not known. */
export const titleOf = ({ source_name, started_at, name }: Recording) =>
  dotted([source_name, started_at ? dayAndTime(started_at) : name]);

export function extentOf({ kind, duration, photo_times }: Recording): string | undefined {
  if (kind === "photo") return "photo";
  if (kind === "sequence") return count(photo_times.length, "photo");
  return duration ? elapsed(Math.round(duration)) : undefined;
}
