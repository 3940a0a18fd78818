import type { Recording } from "@/api/types";
import { count } from "@/ui/words";

/** A recording at a glance: bars for the share of faces that looked negative, and a bracket over each alert. */
export function Strip({ recording: { strip, duration } }: { recording: Recording }) {
  const width = 100 / strip.negative.length;
  const thickness = width - 0.4;
  const bar = (share: number | null, index: number) =>
    share === null ? "" : `M${index * width} 28h${thickness}v${-2 - share * 20}h${-thickness}z`;
  const alerts = strip.alerts.length ? `, with ${count(strip.alerts.length, "alert")}` : "";
  const label = `Negative expressions over time${alerts}`;
  return (
    <svg
      viewBox="0 0 100 28"
      preserveAspectRatio="none"
      width="100%"
      height={28}
      role="img"
      aria-label={label}
      display="block"
    >
      <rect y={27} width={100} height={1} fill="var(--mantine-color-default-border)" />
      {strip.alerts.map(([start, end], index) => {
        const span = duration
          ? { x: Math.min(99, (100 * start) / duration), width: Math.max(1, (100 * (end - start)) / duration) }
          : { width: 100 };
        return (
          <g key={index} fill="var(--mien-alert)">
            <rect {...span} height={28} opacity={0.12} />
            <rect {...span} height={3} />
          </g>
        );
      })}
      <path d={strip.negative.map(bar).join("")} fill="var(--mantine-color-dimmed)" opacity={0.75} />
    </svg>
  );
}
