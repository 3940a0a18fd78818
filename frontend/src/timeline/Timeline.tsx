import { Box, Group, Paper, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { Activity, Maximize2, ZoomIn, ZoomOut } from "lucide-react";
import { Expression } from "@/faces/Expression";
import { useReview } from "@/recording/review";
import { moment } from "@/time/format";
import { IconButton } from "@/ui/IconButton";
import { Loaded } from "@/ui/states";
import { useStorePart } from "@/ui/store";
import { useFold } from "@/why/folds";
import { Chart } from "./Chart";
import { useOverview } from "./queries";
import { useZoomKeys } from "./useZoomKeys";

/** It waits for a pan to pause, since new text in each frame would have the page laid out again. */
function ShownSpan() {
  const { viewport, recording } = useReview();
  const text = useStorePart(viewport, ({ start, end }) =>
    [start, end].map((t) => moment(t, recording.started_at)).join(" – "),
  );
  const [settled] = useDebouncedValue(text, 120);
  return (
    <Text size="xs" c="dimmed" mr={6} data-testid="shown-span">
      {settled}
    </Text>
  );
}

export function Timeline() {
  const { viewport, playhead } = useReview();
  const overview = useOverview();
  const [affect, toggleAffect] = useFold("affect");
  const present = overview.data?.labels.filter((_, index) => overview.data.mix[index].some(Boolean));

  const zoom = useZoomKeys(viewport, playhead, { label: "Show all", run: () => viewport.showAll() });

  return (
    <Paper component="section" aria-label="Timeline" withBorder pb={4}>
      <Group gap="0 8px" pl={12} pr={6} pt={4}>
        <Group gap="0 10px" fz="xs" c="dimmed" flex="1 1 240px">
          {present?.map((name) => (
            <Expression key={name} name={name} />
          ))}
        </Group>
        <Group gap={0} ml="auto">
          <ShownSpan />
          <IconButton icon={Activity} label="Show valence and arousal" pressed={affect} onClick={toggleAffect} />
          <IconButton icon={ZoomOut} label="Zoom out" shortcut="-" onClick={() => zoom(2)} />
          <IconButton icon={ZoomIn} label="Zoom in" shortcut="+" onClick={() => zoom(0.5)} />
          <IconButton icon={Maximize2} label="Show all" shortcut="0" onClick={() => viewport.showAll()} />
        </Group>
      </Group>
      <Box mih="var(--timeline-height)" pr={4}>
        <Loaded query={overview}>{(timeline) => <Chart timeline={timeline} />}</Loaded>
      </Box>
    </Paper>
  );
}
