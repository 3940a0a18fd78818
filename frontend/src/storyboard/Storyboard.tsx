import { Text } from "@mantine/core";
import { ImagePlus, RotateCcw } from "lucide-react";
import { useEffect, useRef } from "react";
import { useRole } from "@/account/session";
import type { Scene } from "@/api/types";
import { isBusy } from "@/library/queries";
import { useReview } from "@/recording/review";
import { askFirst } from "@/ui/dialogs";
import { IconButton } from "@/ui/IconButton";
import { Panel } from "@/ui/Panel";
import { useShortcuts } from "@/ui/shortcuts";
import { singleClick } from "@/ui/singleClick";
import { Loaded } from "@/ui/states";
import { useStorePart } from "@/ui/store";
import { useStoryboard, useStoryboardEdits, useVanishedScenes } from "./queries";
import { SceneCard } from "./SceneCard";
import classes from "./Storyboard.module.css";

function Scenes({ stored }: { stored: Scene[] }) {
  const { playhead, recording } = useReview();
  const scenes = [...stored, ...useVanishedScenes(recording.id, stored)].sort((a, b) => a.t - b.t || a.id - b.id);
  const current = useStorePart(playhead, ({ t }) => scenes.findLastIndex((scene) => scene.t <= t + 0.01));
  const list = useRef<HTMLOListElement>(null);

  // Not scrollIntoView, which would pull the page down to the storyboard during playback.
  useEffect(() => {
    const strip = list.current;
    const card = strip?.children[current];
    if (!strip || !(card instanceof HTMLElement)) return;
    const [left, top] = [card.offsetLeft - strip.scrollLeft, card.offsetTop - strip.scrollTop];
    if (
      left < 0 ||
      top < 0 ||
      left + card.offsetWidth > strip.clientWidth ||
      top + card.offsetHeight > strip.clientHeight
    ) {
      strip.scrollTo({
        left: card.offsetLeft - card.offsetWidth / 2,
        top: card.offsetTop - card.offsetHeight,
        behavior: "smooth",
      });
    }
  }, [current]);

  if (!scenes.length) {
    return (
      <Text size="sm" c="dimmed">
        {isBusy(recording) ? "Frames appear here as the analysis finds them." : "This storyboard has no frames."}
      </Text>
    );
  }
  return (
    <ol ref={list} className={classes.scenes}>
      {scenes.map((scene, index) => (
        <SceneCard key={scene.id} scene={scene} current={index === current} />
      ))}
    </ol>
  );
}

export function Storyboard() {
  const { recording, playhead } = useReview();
  const edits = useStoryboardEdits(recording.id);
  const editable = useRole()("reviewer");
  const add = () => edits.add(Number(playhead.t.toFixed(3)));
  const reset = () =>
    askFirst(
      "Reset the storyboard?",
      "Dropped frames come back. Added frames and changed captions are lost.",
      "Reset",
      edits.reset,
    );

  useShortcuts("Storyboard", editable ? [{ keys: ["a"], label: "Add this frame", run: add }] : []);

  const actions = editable && (
    <>
      <IconButton icon={ImagePlus} label="Add this frame" shortcut="A" size={26} onClick={singleClick(add)} />
      <IconButton icon={RotateCcw} label="Reset the storyboard" size={26} onClick={reset} />
    </>
  );
  return (
    <Panel title="Storyboard" actions={actions} pt={6} className={classes.storyboard}>
      <Loaded query={useStoryboard(recording.id)}>{(scenes) => <Scenes stored={scenes} />}</Loaded>
    </Panel>
  );
}
