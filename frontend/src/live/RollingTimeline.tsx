import { Group } from "@mantine/core";
import { useVocabulary } from "@/faces/vocabulary";
import { total } from "@/ui/numbers";
import { useCanvas } from "@/ui/useCanvas";
import classes from "./Live.module.css";
import type { LiveScene } from "./shots";

const SECONDS = 120;
const ALERT_BAND = 4;

/** The crowd's expressions in each of the last seconds, the negative ones at the foot, under a band for alerts. */
export function RollingTimeline({ seconds }: { seconds: LiveScene["timeline"] }) {
  const { colourOf, isMarked, stacked } = useVocabulary();

  const canvas = useCanvas(({ context, width, height, ink }) => {
    const perFace = (height - ALERT_BAND - 2) / Math.max(1, ...seconds.map(({ faces }) => total(faces)));
    const edge = (ago: number) => Math.round(width * (1 - ago / SECONDS));
    for (const { ago, faces, alert } of seconds) {
      const [left, across] = [edge(ago + 1), edge(ago) - edge(ago + 1)];
      let top = height;
      for (const name of stacked(Object.keys(faces).sort())) {
        context.fillStyle = colourOf(name);
        context.globalAlpha = isMarked(name) ? 1 : 0.45;
        context.fillRect(left, (top -= faces[name] * perFace), across, faces[name] * perFace);
      }
      context.fillStyle = ink.alert;
      context.globalAlpha = 1;
      if (alert) context.fillRect(left, 0, across, ALERT_BAND);
    }
  });

  const alerts = seconds.some(({ alert }) => alert) ? "with" : "with no";
  return (
    <div>
      <canvas
        ref={canvas}
        className={classes.timeline}
        role="img"
        aria-label={`The last two minutes, ${alerts} alerts`}
      />
      <Group justify="space-between" fz={10} c="dimmed" aria-hidden>
        <span>2 min ago</span>
        <span>now</span>
      </Group>
    </div>
  );
}
