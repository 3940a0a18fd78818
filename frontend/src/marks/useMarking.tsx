import { Button, Group, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { modals } from "@mantine/modals";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useRole } from "@/account/session";
import { api, dataOf } from "@/api/client";
import type { Recording } from "@/api/types";
import { Board } from "@/clips/Board";
import { SpanFields } from "@/clips/SpanFields";
import { inputValue } from "@/time/format";
import type { Span } from "@/timeline/span";
import { Form } from "@/ui/Form";
import { Picture } from "@/ui/Picture";
import { useShortcuts } from "@/ui/shortcuts";
import { type Mark, refreshMarks } from "./queries";

type InRecording = Span & { recording: Recording };
type OnClock = { source: number; started_at: string; ended_at: string };
export type Place = InRecording | OnClock;

const CLOCK_EDGES = { started_at: "From", ended_at: "To" } as const;

function BoxField({
  place,
  box,
  onChange,
}: {
  place: InRecording;
  box?: number[];
  onChange: (box?: number[]) => void;
}) {
  const { recording } = place;
  const [t] = useDebouncedValue(place.start, 200);
  return (
    <>
      <Board size={recording} boxes={box ? [box] : []} onDraw={onChange}>
        <Picture
          path={`/recordings/${recording.id}/frame.jpg`}
          query={{ t, width: Math.min(recording.width, 1280) }}
          ratio={recording.width / recording.height}
          alt="The first frame of the span"
        />
      </Board>
      <Group justify="space-between" mih={22}>
        <Text size="xs" c="dimmed">
          Drag over the picture to add a box.
        </Text>
        {box && (
          <Button size="compact-xs" variant="default" onClick={() => onChange()}>
            Remove the box
          </Button>
        )}
      </Group>
    </>
  );
}

function MarkForm({ first, onMarked }: { first: Place; onMarked?: (mark: Mark) => void }) {
  const [place, setPlace] = useState<Place>(
    "source" in first
      ? { ...first, started_at: inputValue(first.started_at), ended_at: inputValue(first.ended_at) }
      : first,
  );
  const [text, setText] = useState("");
  const [box, setBox] = useState<number[]>();
  const where = "source" in place ? place : { ...place, recording: place.recording.id };
  const saving = useMutation({
    mutationFn: () => dataOf(api.POST("/api/v1/marks/", { body: { ...where, text, box } })),
    meta: { showsError: true },
    onSuccess(mark) {
      modals.closeAll();
      refreshMarks();
      onMarked?.(mark);
    },
  });
  return (
    <Form action="Mark" saving={saving} onSubmit={saving.mutate}>
      <TextInput
        label="What happens here"
        data-autofocus
        maxLength={500}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {"source" in place ? (
        (["started_at", "ended_at"] as const).map((edge) => (
          <TextInput
            key={edge}
            type="datetime-local"
            step={1}
            required
            label={CLOCK_EDGES[edge]}
            value={place[edge]}
            onChange={({ target }) => setPlace({ ...place, [edge]: target.value })}
          />
        ))
      ) : (
        <>
          <SpanFields
            span={place}
            startedAt={place.recording.started_at}
            onChange={(span) => setPlace({ ...place, ...span })}
          />
          <BoxField place={place} box={box} onChange={setBox} />
        </>
      )}
    </Form>
  );
}

/** The key M marks the span that `here` gives. Returns the same for a button, or nothing if the person may not mark. */
export function useMarking(here: () => Place | undefined, onMarked?: (mark: Mark) => void) {
  const allowed = useRole()("reviewer");
  function mark() {
    const first = here();
    if (first) modals.open({ title: "Mark a moment", size: 640, children: <MarkForm {...{ first, onMarked }} /> });
  }
  useShortcuts("Marks", allowed ? [{ keys: ["m"], label: "Mark this moment", run: mark }] : []);
  return allowed ? mark : undefined;
}
