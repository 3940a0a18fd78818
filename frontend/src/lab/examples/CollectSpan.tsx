import { Anchor, Button, Group, Modal, NumberInput, Select, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { FlaskConical } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import type { Reading, Recording, Schemas } from "@/api/types";
import { useVocabulary } from "@/faces/vocabulary";
import { useReview } from "@/recording/review";
import { isUnderWay, useTask } from "../queries";
import { labLink } from "../scope";
import { TaskStatus } from "../TaskStatus";
import { useCollectSpan } from "./queries";

interface Props {
  recording: Recording;
  reading: Reading;
}

/** The seconds around a reading in which its track was read the same. */
function steadySpan({ t, path, expression }: Reading): number[] {
  const changes = path.filter((point) => point.expression !== expression).map((point) => point.t);
  const [before, after] = [Math.max(...changes.filter((at) => at < t)), Math.min(...changes.filter((at) => at > t))];
  const times = [t, ...path.map((point) => point.t).filter((at) => at > before && at < after)];
  return [Math.min(...times), Math.max(...times)];
}

function SpanForm({ recording, reading: present }: Props) {
  const { expressions } = useVocabulary();
  const [reading] = useState(present);
  const [span, setSpan] = useState<(number | string)[]>(steadySpan(reading));
  const [label, setLabel] = useState(
    expressions.find((name) => name === (reading.correction ?? reading).expression) ?? null,
  );
  const collect = useCollectSpan();
  const task = useTask(collect.data?.id).data;
  const [start, end] = span.map(Number);
  const wanted = { recording: recording.id, track: reading.track, start, end, label: label as Schemas["LabelEnum"] };
  return (
    <Stack gap="sm">
      <Text size="sm" c="dimmed">
        Readable pictures of face {reading.track} become examples. They stay together when examples are held out for
        testing.
      </Text>
      {recording.kind !== "photo" && (
        <Group grow>
          {["From second", "To second"].map((name, side) => (
            <NumberInput
              key={name}
              label={name}
              min={0}
              value={span[side]}
              onChange={(value) => setSpan(span.with(side, value))}
            />
          ))}
        </Group>
      )}
      <Select label="Label" placeholder="None yet" clearable data={expressions} value={label} onChange={setLabel} />
      <Button loading={collect.isPending || isUnderWay(task)} onClick={() => collect.mutate(wanted)}>
        Collect
      </Button>
      {task && <TaskStatus task={task} />}
      {task?.status === "done" && (
        <Anchor component={Link} to={labLink("examples", recording.source)} size="sm">
          See them in the lab
        </Anchor>
      )}
    </Stack>
  );
}

/** On a recording's page: takes a span of the chosen face's track into the lab. */
export function CollectSpan(props: Props) {
  const { playhead } = useReview();
  const [opened, dialog] = useDisclosure(false, { onOpen: () => playhead.pause() });
  return (
    <>
      <Button size="compact-sm" variant="default" leftSection={<FlaskConical />} onClick={dialog.open}>
        Use as examples
      </Button>
      <Modal opened={opened} onClose={dialog.close} title="Collect examples of this face">
        <SpanForm {...props} />
      </Modal>
    </>
  );
}
