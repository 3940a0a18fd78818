import { Group, Paper, Text } from "@mantine/core";
import { Expression } from "@/faces/Expression";
import type { Pointer } from "@/timeline/useGestures";
import { count, percent } from "@/ui/words";
import { dayOf, timeOf } from "./clock";
import type { Row, Tile } from "./queries";
import { useSite } from "./site";
import classes from "./Site.module.css";

function Reading({ row, bucket }: { row?: Row; bucket: number }) {
  const footage = row?.footage[bucket];
  if (!row || !footage) return "No footage";
  const shareOf = (column: number[]) => percent(Math.min(column[bucket] / footage, 1));
  const shares = Object.entries(row.expressions).map(([name, faces]) => ({
    name,
    share: faces[bucket] / row.faces[bucket],
  }));
  return (
    <>
      {!row.video[bucket] && <div>Watched live; no video was kept</div>}
      {row.with_face[bucket]
        ? `Faces were read ${shareOf(row.with_face)} of the time, a group ${shareOf(row.with_group)}`
        : "No face was read, so this says nothing about the mood"}
      <Group gap="0 10px">
        {shares
          .filter(({ share }) => share >= 0.005)
          .map(({ name, share }) => (
            <span key={name}>
              <Expression name={name} /> {percent(share)}
            </span>
          ))}
      </Group>
    </>
  );
}

interface Props {
  pointer: Pointer;
  t: number;
  source: number;
  tiles: Tile[];
  alerts: number;
}

/** What lies under the pointer, in words. */
export function Hint({ pointer: { x, y, width, height }, t, source, tiles, alerts }: Props) {
  const { nameOf } = useSite();
  const tile = tiles.findLast(({ start, end }) => start <= t && t < end);
  const translate = `${x > width / 2 ? "calc(-100% - 14px)" : "14px"} ${y > height / 2 ? "calc(-100% - 8px)" : "8px"}`;
  return (
    <Paper
      className={classes.hint}
      role="tooltip"
      withBorder
      shadow="md"
      radius="md"
      style={{ left: x, top: y, translate }}
    >
      <Text inherit fw={600}>
        {nameOf(source)} · {dayOf(t)}, {timeOf(t)}
      </Text>
      {alerts > 0 && (
        <Text inherit fw={600} c="var(--mien-alert)">
          {count(alerts, "alert")}: click to play
        </Text>
      )}
      {tile && <Reading row={tile.rows.get(source)} bucket={Math.floor((t - tile.start) / tile.step)} />}
    </Paper>
  );
}
