import { Group } from "@mantine/core";
import { Circle, CircleDashed, Gauge, type LucideIcon, VideoOff } from "lucide-react";
import { dayAndTime } from "@/time/format";
import { count } from "@/ui/words";
import type { Camera } from "./shots";

const STATES: Record<Camera["state"], [word: string, icon: LucideIcon, colour: string]> = {
  live: ["Live", Circle, "light-dark(#0b6b3a, #69db7c)"],
  behind: ["Dropping frames", Gauge, "light-dark(#8a4b00, #ffc078)"],
  connecting: ["Connecting", CircleDashed, "dimmed"],
  stalled: ["No signal", VideoOff, "var(--mien-alert)"],
  offline: ["Offline", VideoOff, "var(--mien-alert)"],
  unwatched: ["Not watched", VideoOff, "var(--mien-alert)"],
};

export function Health({ camera }: { camera: Camera }) {
  const [word, Icon, colour] = STATES[camera.state];
  const dot = camera.state === "live" && { fill: "currentColor", style: { width: 8, height: 8 } };
  return (
    <Group gap={6} fz="xs" fw={600} c={colour} wrap="nowrap" flex="none">
      <Icon {...dot} /> {camera.silent && camera.state === "offline" ? "Silent" : word}
    </Group>
  );
}

/** Why a camera shows no picture, or nothing if it does. */
export function troubleOf({ state, error, last_frame_at, next_try_at }: Camera): string | undefined {
  const since = last_frame_at ? ` Last seen ${dayAndTime(last_frame_at)}.` : "";
  if (state === "offline" && next_try_at) {
    const wait = `To avoid locking the camera's account, Mien will try again on ${dayAndTime(next_try_at)}`;
    return `${error} ${wait}, or when the address is changed or passes a test.${since}`;
  }
  if (state === "offline") return `${error} Mien keeps trying.${since}`;
  if (state === "stalled") return `No picture is reaching this page. Its connection may be lost.${since}`;
  if (state === "unwatched") return `No worker is watching this camera.${since}`;
}

export const paceOf = ({ rate, dropped }: Camera) =>
  `${rate.toFixed(1)} frames a second${dropped ? ` · ${count(dropped, "frame")} dropped` : ""}`;
