import { Button, Group, Text } from "@mantine/core";
import { Link, Maximize2, ZoomIn, ZoomOut } from "lucide-react";
import { PlayButton, playShortcuts, SpeedMenu } from "@/player/transport";
import { useZoomKeys } from "@/timeline/useZoomKeys";
import { offerToCopy } from "@/ui/dialogs";
import { IconButton } from "@/ui/IconButton";
import { useShortcuts } from "@/ui/shortcuts";
import { useStorePart } from "@/ui/store";
import { DAY, dayOf, HOUR, MINUTE, timeOf } from "./clock";
import { useSite } from "./site";

const LENGTHS = { Week: 7 * DAY, Day: DAY, Hour: HOUR, Minute: MINUTE };
const JUMP_SECONDS = 10;

function Clock() {
  const second = useStorePart(useSite().clock, ({ t }) => Math.floor(t + 0.001));
  return (
    <Group gap={8} mx={6} wrap="nowrap" align="baseline">
      <Text size="lg" fw={650} role="timer" aria-label="Time">
        {timeOf(second)}
      </Text>
      <Text size="sm" c="dimmed" data-testid="day">
        {dayOf(second, true)}
      </Text>
    </Group>
  );
}

export function Toolbar() {
  const { clock, viewport, link, showLatest } = useSite();
  const zoom = useZoomKeys(viewport, clock, { label: "Show the latest footage", run: showLatest });
  const copyLink = () => offerToCopy("The link to this view", link());
  const onArrow = (direction: number) => (event: KeyboardEvent) =>
    clock.seek(clock.t + direction * (event.shiftKey ? JUMP_SECONDS : 1));

  function showLength(length: number) {
    const { start, end } = viewport.get();
    zoom(length / (end - start));
  }

  useShortcuts("Player", [
    ...playShortcuts(clock),
    { keys: ["ArrowLeft"], label: `Back 1 s; with Shift, ${JUMP_SECONDS} s`, run: onArrow(-1), repeats: true },
    { keys: ["ArrowRight"], label: `Forward 1 s; with Shift, ${JUMP_SECONDS} s`, run: onArrow(1), repeats: true },
    { keys: ["y"], label: "Copy a link to this view", run: copyLink },
  ]);

  return (
    <Group gap={2} px={8} py={6} justify="space-between">
      <Group gap={2} wrap="nowrap" role="group" aria-label="Player controls">
        <PlayButton playhead={clock} />
        <Clock />
        <SpeedMenu playhead={clock} />
        <IconButton icon={Link} label="Copy a link to this view" shortcut="Y" onClick={copyLink} />
      </Group>
      <Group gap={0} wrap="nowrap" role="group" aria-label="Zoom">
        {Object.entries(LENGTHS).map(([name, length]) => (
          <Button
            key={name}
            variant="subtle"
            color="gray"
            size="compact-sm"
            fw={500}
            onClick={() => showLength(length)}
          >
            {name}
          </Button>
        ))}
        <IconButton icon={ZoomOut} label="Zoom out" shortcut="-" onClick={() => zoom(2)} />
        <IconButton icon={ZoomIn} label="Zoom in" shortcut="+" onClick={() => zoom(0.5)} />
        <IconButton icon={Maximize2} label="Show the latest footage" shortcut="0" onClick={showLatest} />
      </Group>
    </Group>
  );
}
