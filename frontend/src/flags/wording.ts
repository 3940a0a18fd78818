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
export const whenOf = (flag: Flag) => (flag.started_at ? dayAndTime(flag.started_at) : `at ${elapsed(flag.start)}`);

export const linkTo = (flag: Flag) => withQuery(`/recordings/${flag.recording}`, { t: flag.raised_at, flag: flag.id });

export const linkToFace = (flag: Flag, track: number, t: number) =>
  withQuery(`/recordings/${flag.recording}`, { t, flag: flag.id, track });

/** The file's name is needed only where there is no clock. */
export const placeAndTime = (flag: Flag) =>
  dotted([flag.source_name, !flag.started_at && flag.recording_name, whenOf(flag)]);
