import { Anchor, Button, Group, Stack } from "@mantine/core";
import { Bookmark, Film, Trash2 } from "lucide-react";
import { plainClip } from "@/clips/ClipEditor";
import { exportClip } from "@/clips/dialogs";
import { AddToIncident } from "@/incidents/AddToIncident";
import { useReview } from "@/recording/review";
import { moment } from "@/time/format";
import { confirmDeletion } from "@/ui/dialogs";
import { IconButton } from "@/ui/IconButton";
import { Panel } from "@/ui/Panel";
import { MarkLabel } from "./MarkLabel";
import { useMarksHere } from "./overlays";
import { useDeleteMark, useMarksOn } from "./queries";
import { useMarking } from "./useMarking";

const USUAL_SECONDS = 5;

/** A recording's marks, and the way to add one. */
export function RecordingMarks() {
  const { recording, playhead, length, flag, showFlag } = useReview();
  const marks = useMarksOn(recording);
  const selected = useMarksHere().at(-1);
  const deletion = useDeleteMark();
  const mark = useMarking(
    () => {
      playhead.pause();
      const start = Math.min(playhead.t, recording.duration || length);
      return { recording, start, end: Math.min(start + USUAL_SECONDS, length) };
    },
    ({ start }) => showFlag(null, start ?? undefined),
  );
  if (!mark && !marks.length) return null;

  const button = mark && (
    <Button size="compact-sm" variant="default" leftSection={<Bookmark />} title="Key: M" onClick={mark}>
      Mark this moment
    </Button>
  );
  return (
    <Panel title="Marks" actions={button} mt={8} py={6} pb={marks.length ? 6 : 0}>
      {marks.length > 0 && (
        <Stack component="ul" aria-label="Marks" gap={4} m={0} p={0}>
          {marks.map((found) => (
            <Group component="li" key={found.id} gap="2px 8px">
              <Anchor component="button" size="sm" onClick={() => showFlag(null, found.start)}>
                {[found.start, found.end].map((t) => moment(t, recording.started_at)).join(" – ")}
              </Anchor>
              <div style={{ flex: "1 1 160px" }}>
                <MarkLabel mark={found} />
              </div>
              <AddToIncident mark={found} withKey={flag === null && found.id === selected?.id} />
              <IconButton
                icon={Film}
                label="Export a redacted clip"
                onClick={() => exportClip(recording.id, () => plainClip(found.start, found.end))}
              />
              {mark && (
                <IconButton
                  icon={Trash2}
                  label="Delete the mark"
                  onClick={() =>
                    confirmDeletion("Delete the mark?", "The footage stays.", () => deletion.mutate(found.id))
                  }
                />
              )}
            </Group>
          ))}
        </Stack>
      )}
    </Panel>
  );
}
