import { withQuery } from "@/api/client";
import type { Flag } from "@/api/types";
import { dayAndTime, elapsed } from "@/time/format";
import { dotted } from "@/ui/words";

export const KINDS: Record<Flag["kind"], string> = {
  group_shift: "Group shift",
  high_intensity: "High intensity",
  sudden_shift: "Sudden shift",
  rapid_change: "Rapid change",
  inconsistency: "Inconsistency",
};

/** When it began: by the camera's clock if that is known, else within its recording. */
const whenOf = (flag: Flag) => (flag.started_at ? dayAndTime(flag.started_at) : `at ${elapsed(flag.start)}`);

export const linkTo = (flag: Flag) => withQuery(`/recordings/${flag.recording}`, { t: flag.raised_at, flag: flag.id });

export const placeAndTime = (flag: Flag) => dotted([flag.source_name, flag.recording_name, whenOf(flag)]);
