import { Button, Menu } from "@mantine/core";
import { Check, Pause, Play } from "lucide-react";
import { IconButton } from "@/ui/IconButton";
import type { Shortcut } from "@/ui/shortcuts";
import { useStorePart } from "@/ui/store";
import type { Playhead } from "./playhead";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

export function playShortcuts(playhead: Playhead): Shortcut[] {
  function changeSpeed(by: number) {
    const { speed } = playhead.get();
    playhead.setSpeed(SPEEDS[SPEEDS.indexOf(speed) + by] ?? speed);
  }
  return [
    { keys: [" "], label: "Play or pause", run: () => playhead.toggle() },
    { keys: [","], label: "Slower", run: () => changeSpeed(-1) },
    { keys: ["."], label: "Faster", run: () => changeSpeed(1) },
  ];
}

export function PlayButton({ playhead }: { playhead: Playhead }) {
  const playing = useStorePart(playhead, (state) => state.playing);
  return (
    <IconButton
      icon={playing ? Pause : Play}
      label={playing ? "Pause" : "Play"}
      shortcut="Space"
      variant="filled"
      color="indigo"
      mr={4}
      onClick={() => playhead.toggle()}
    />
  );
}

export function SpeedMenu({ playhead }: { playhead: Playhead }) {
  const speed = useStorePart(playhead, (state) => state.speed);
  return (
    <Menu position="top">
      <Menu.Target>
        <Button variant="subtle" color="gray" size="compact-sm" px={6} aria-label={`Speed ${speed}×`}>
          {speed}×
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {SPEEDS.map((option) => (
          <Menu.Item
            key={option}
            rightSection={option === speed && <Check />}
            onClick={() => playhead.setSpeed(option)}
          >
            {option}×
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
