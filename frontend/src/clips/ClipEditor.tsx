import { Button, Checkbox, Group, Slider, Stack, Text } from "@mantine/core";
import { clamp, useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { SquareDashed } from "lucide-react";
import { useState } from "react";
import { api, byId, dataOf } from "@/api/client";
import type { Recording, Schemas } from "@/api/types";
import { moment } from "@/time/format";
import { useAnonymous } from "@/ui/anonymous";
import { Picture } from "@/ui/Picture";
import { Loaded } from "@/ui/states";
import { count } from "@/ui/words";
import { Board, placeOf } from "./Board";
import classes from "./Board.module.css";
import { SpanFields } from "./SpanFields";

export type Clip = Schemas["Clip"];
type Face = Schemas["PreviewFace"];

export const plainClip = (start: number, end: number): Clip => ({ start, end, people: [], regions: [], labels: false });

interface Props {
  recording: Recording;
  clip: Clip;
  onChange: (clip: Clip) => void;
}

/** A clip's span, and who is clear in it, on the very frames that the server will write. */
export function ClipEditor({ recording, clip, onChange }: Props) {
  const { start, end, people, regions, labels } = clip;
  const anonymous = useAnonymous();
  const [wanted, setWanted] = useState(people.at(0)?.t ?? (start + end) / 2);
  const [t] = useDebouncedValue(clamp(wanted, start, Math.max(start, end)), 150);
  const [drawing, setDrawing] = useState(false);
  const [original, setOriginal] = useState(false);
  const body = { start: t, end: t, t, people, regions, labels, anonymous };
  const preview = useQuery({
    queryKey: ["clip preview", recording.id, body],
    queryFn: ({ signal }) =>
      dataOf(api.POST("/api/v1/recordings/{id}/clip-preview/", { ...byId(recording.id), body, signal })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  function toggle({ person, chosen_by }: Face) {
    // Its places count in the list that the picture was drawn for.
    if (preview.isPlaceholderData) return;
    const others = people.filter((_, place) => !chosen_by.includes(place));
    onChange({ ...clip, people: chosen_by.length ? others : [...people, person] });
  }
  function addRegion(box: number[]) {
    onChange({ ...clip, regions: [...regions, box] });
    setDrawing(false);
  }

  return (
    <Stack gap="xs">
      <Board size={recording} boxes={regions} onDraw={drawing ? addRegion : undefined}>
        <Loaded query={preview}>
          {({ picture, faces, t }) => (
            <>
              {original ? (
                <Picture
                  path={`/recordings/${recording.id}/frame.jpg`}
                  query={{ t, width: Math.min(recording.width, 1280) }}
                  ratio={recording.width / recording.height}
                  alt="The frame, not redacted"
                />
              ) : (
                <img className={classes.picture} src={picture} alt="The frame as the clip shows it" draggable={false} />
              )}
              {faces.map((face, index) => (
                <button
                  key={index}
                  type="button"
                  className={classes.face}
                  style={placeOf(face.box, recording)}
                  aria-label={`Face ${index + 1}`}
                  aria-pressed={face.chosen_by.length > 0}
                  aria-disabled={preview.isPlaceholderData}
                  title={
                    face.chosen_by.length && !face.clear
                      ? "Blurred here, because Mien is not sure that this is the person you chose"
                      : undefined
                  }
                  onClick={() => toggle(face)}
                />
              ))}
            </>
          )}
        </Loaded>
      </Board>
      {end > start && (
        <Slider
          thumbLabel="Moment of the preview"
          min={start}
          max={end}
          step={0.2}
          label={(value) => moment(value, recording.started_at, true)}
          value={wanted}
          onChange={setWanted}
        />
      )}
      <Text size="xs" c="dimmed">
        {drawing
          ? "Drag over the picture. Nobody in that region will be blurred, for the whole clip."
          : "Click a face to blur or unblur it. If Mien loses track of a person, click them again."}
      </Text>
      <Group gap="xs">
        <Button
          size="xs"
          variant={drawing ? "light" : "default"}
          aria-pressed={drawing}
          leftSection={<SquareDashed />}
          onClick={() => setDrawing(!drawing)}
        >
          Keep a region clear
        </Button>
        {regions.length > 0 && (
          <Button size="xs" variant="default" onClick={() => onChange({ ...clip, regions: [] })}>
            Remove {count(regions.length, "region")}
          </Button>
        )}
        <Checkbox
          label="Expression labels"
          checked={labels}
          onChange={({ target }) => onChange({ ...clip, labels: target.checked })}
        />
        {!anonymous && (
          <Checkbox
            label="Show me the original"
            checked={original}
            onChange={({ target }) => setOriginal(target.checked)}
          />
        )}
      </Group>
      <SpanFields span={clip} startedAt={recording.started_at} onChange={(span) => onChange({ ...clip, ...span })} />
    </Stack>
  );
}
