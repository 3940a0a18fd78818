import { Group, Paper, Text } from "@mantine/core";
import { Pause, Play } from "lucide-react";
import { useEffect } from "react";
import { useNavigate } from "react-router";
import type { Flag, Recording } from "@/api/types";
import { sceneOf } from "@/flags/loop";
import { linkToFace } from "@/flags/wording";
import { useRecording } from "@/library/queries";
import { Stage } from "@/player/Stage";
import { useLiveResults } from "@/recording/results";
import { ReviewContext, useNewReview } from "@/recording/review";
import { moment } from "@/time/format";
import { IconButton } from "@/ui/IconButton";
import { useShortcuts } from "@/ui/shortcuts";
import { Loaded } from "@/ui/states";
import { useStorePart } from "@/ui/store";
import classes from "./Queue.module.css";

function Loop({ flag, recording }: { flag: Flag; recording: Recording }) {
  const review = useNewReview(recording, { t: flag.raised_at, flag: flag.id });
  const { playhead } = review;
  const navigate = useNavigate();
  useLiveResults(recording);
  const playing = useStorePart(playhead, (state) => state.playing);
  const time = useStorePart(playhead, ({ t }) => moment(t, recording.started_at));

  const moves = recording.kind !== "photo";
  // With no video to come, each still would cost the server a seek for as long as the page is open.
  const startsItself = moves && recording.playback !== "failed";
  const { start, end } = sceneOf(flag);
  useEffect(() => {
    if (startsItself) playhead.setLoop({ start, end });
    else playhead.pause();
  }, [playhead, startsItself, start, end]);

  const toggle = () => (playing || playhead.get().loop ? playhead.toggle() : playhead.setLoop({ start, end }));
  useShortcuts("Scene", moves ? [{ keys: [" "], label: "Play or pause", run: toggle }] : []);
  const showFace = (track: number) => void navigate(linkToFace(flag, track, Number(playhead.t.toFixed(3))));
  return (
    <ReviewContext value={{ ...review, showFace }}>
      <Stage />
      {moves && (
        <Group gap={6} px={4} py={2} wrap="nowrap">
          <IconButton
            icon={playing ? Pause : Play}
            label={playing ? "Pause" : "Play"}
            shortcut="Space"
            onClick={toggle}
          />
          <Text size="sm" flex="none" role="timer" aria-label="Time">
            {time}
          </Text>
          <Text size="xs" c="dimmed">
            {recording.video_loss}
          </Text>
        </Group>
      )}
    </ReviewContext>
  );
}

/** The whole picture, from just before an alert until just after it, again and again. */
export function SceneLoop({ flag }: { flag: Flag }) {
  return (
    <Paper component="section" aria-label="Scene" withBorder className={classes.scene}>
      <Loaded query={useRecording(flag.recording)}>
        {(recording) => <Loop key={flag.id} flag={flag} recording={recording} />}
      </Loaded>
    </Paper>
  );
}
