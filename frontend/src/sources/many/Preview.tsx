import { Alert, Box, Button, Checkbox, Group, Image, Loader, Stack, Text } from "@mantine/core";
import { CircleAlert } from "lucide-react";
import { useState } from "react";
import { jpegAddress } from "@/live/shots";
import { ResponsibleUse } from "@/privacy/ResponsibleUse";
import { useAnonymous } from "@/ui/anonymous";
import rows from "@/ui/Rows.module.css";
import { count, dotted } from "@/ui/words";
import { type Proposal, type Trial, useAddMany, useTrials } from "./queries";

interface RowProps {
  camera: Proposal;
  trial?: Trial;
  testing: boolean;
  chosen: boolean;
  onChoose: (chosen: boolean) => void;
}

function Row({ camera, trial, testing, chosen, onChoose }: RowProps) {
  const anonymous = useAnonymous();
  const frame = trial?.frame;
  const trouble = camera.clash ?? trial?.cause;
  return (
    <Group component="li" py={6} px={2} gap="sm" wrap="nowrap">
      <Checkbox
        aria-label={camera.name}
        disabled={!!camera.clash}
        checked={chosen}
        onChange={(event) => onChoose(event.target.checked)}
      />
      <Box flex={1} miw={0}>
        <Text size="sm" fw={500}>
          {dotted([camera.name, camera.group])}
        </Text>
        <Text size="xs" c="dimmed">
          {camera.shown_url}
        </Text>
        <Text size="xs" c={trouble ? "var(--mien-alert)" : undefined}>
          {trouble ?? (frame && `It works: ${frame.width}×${frame.height}.`)}
        </Text>
      </Box>
      {testing && <Loader size="xs" color="gray" />}
      {frame?.picture && !anonymous && (
        <Image src={jpegAddress(frame.picture)} alt={`A frame from ${camera.name}`} w={88} h={50} radius="sm" />
      )}
    </Group>
  );
}

interface Props {
  cameras: Proposal[];
  onBack: () => void;
  onAdded: () => void;
}

export function Preview({ cameras, onBack, onAdded }: Props) {
  const { trials, testing, refused, test, stop } = useTrials();
  const [choices, setChoices] = useState(new Map<Proposal, boolean>());
  const add = useAddMany();
  const seemsRight = (trial?: Trial) => (trial ? !!trial.frame : !refused);
  const isChosen = (camera: Proposal) => !camera.clash && (choices.get(camera) ?? seemsRight(trials.get(camera)));
  const chosen = cameras.filter(isChosen);
  const untested = chosen.filter((camera) => !trials.get(camera)?.frame);
  const working = [...trials.values()].filter(({ frame }) => frame).length;
  const complaint = refused
    ? `Testing stopped at “${refused.name}”, whose password was refused. Recorders lock an account after a few wrong tries, so go back and correct it.`
    : add.error?.message;

  return (
    <Stack gap="sm">
      <Text size="sm" role="status">
        {dotted([count(cameras.length, "camera"), trials.size && `${working} of ${trials.size} tested work`])}
      </Text>
      <Box component="ul" className={rows.rows} aria-label="Cameras to add" mah="48dvh" style={{ overflow: "auto" }}>
        {cameras.map((camera) => (
          <Row
            key={camera.name}
            camera={camera}
            trial={trials.get(camera)}
            testing={camera === testing}
            chosen={isChosen(camera)}
            onChoose={(chosen) => setChoices(new Map(choices).set(camera, chosen))}
          />
        ))}
      </Box>
      {complaint && (
        <Alert icon={<CircleAlert />} color="red" py={8}>
          {complaint}
        </Alert>
      )}
      <ResponsibleUse />
      <Group gap="xs">
        <Button variant="default" mr="auto" onClick={onBack}>
          Back
        </Button>
        <Button
          variant="default"
          disabled={!untested.length || !!refused}
          onClick={testing ? stop : () => test(untested)}
        >
          {testing ? "Stop testing" : "Test each"}
        </Button>
        <Button
          disabled={!chosen.length || !!testing}
          loading={add.isPending}
          onClick={() => add.mutate(chosen, { onSuccess: onAdded })}
        >
          Add {count(chosen.length, "camera")}
        </Button>
      </Group>
    </Stack>
  );
}
