import { Group, Paper, Text } from "@mantine/core";
import { clamp } from "@mantine/hooks";
import { Expression } from "@/faces/Expression";
import { KINDS } from "@/flags/wording";
import { useReview } from "@/recording/review";
import { moment } from "@/time/format";
import { Picture } from "@/ui/Picture";
import { usePaced } from "@/ui/usePaced";
import { count } from "@/ui/words";
import { bucketAt, hitAt, layerAt, type View } from "./model";
import classes from "./Timeline.module.css";
import type { Pointer } from "./useGestures";

const WIDTH = 232;

/** The frame under the pointer, and the timeline's figures for that moment in words. */
export function Preview({ view, pointer }: { view: View; pointer: Pointer }) {
  const { recording } = useReview();
  const { t, track, alert, note } = hitAt(view, pointer);
  const frame = usePaced(recording.kind === "video" ? Math.floor(t * 5) / 5 : t);
  const layer = layerAt(view, t);
  const bucket = Math.min(bucketAt(layer, t), layer.faces.length - 1);
  const [valence, arousal] = [layer.valence[bucket], layer.arousal[bucket]];
  const mix = layer.labels
    .map((name, index) => ({ name, faces: Math.round(layer.mix[index][bucket]) }))
    .filter(({ faces }) => faces);
  const lane = layer.laneOf.get(track ?? -1);
  const expression = lane && layer.labels[lane.cells[bucket - lane.first] ?? -1];
  const flag = alert ?? note;

  return (
    <>
      <div className={classes.hairline} style={{ left: pointer.x }} />
      <Paper
        role="tooltip"
        withBorder
        shadow="md"
        p={6}
        w={WIDTH}
        fz="xs"
        className={classes.preview}
        left={clamp(pointer.x - WIDTH / 2, 0, pointer.width - WIDTH)}
      >
        <Picture
          path={`/recordings/${recording.id}/frame.jpg`}
          query={{ t: frame.current, width: 2 * WIDTH }}
          alt="The frame"
          ratio={Math.max(1, recording.width / recording.height)}
          caption={moment(t, recording.started_at, true)}
          onSettled={frame.settle}
        />
        <Text inherit fw={600} mt={4}>
          {lane ? (
            <>
              Face {track}: {expression ? <Expression name={expression} /> : "out of view"}
            </>
          ) : (
            `${Math.round(layer.readable[bucket])} of ${count(Math.round(layer.faces[bucket]), "face")} readable`
          )}
        </Text>
        {flag && (
          <div>
            {KINDS[flag.kind]}, {flag.status}
          </div>
        )}
        {!lane && (
          <>
            <Group gap="0 10px">
              {mix.map(({ name, faces }) => (
                <span key={name}>
                  <Expression name={name} /> {faces}
                </span>
              ))}
            </Group>
            {view.affect && valence !== null && (
              <Text inherit c="dimmed">
                Valence {valence.toFixed(2)} · arousal {arousal?.toFixed(2)}
              </Text>
            )}
          </>
        )}
      </Paper>
    </>
  );
}
