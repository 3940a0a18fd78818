import { Paper } from "@mantine/core";
import { useEffect, useEffectEvent } from "react";
import type { Recording } from "@/api/types";
import { RecordingMarks } from "@/marks/RecordingMarks";
import { sceneOf } from "@/flags/loop";
import { useFlag } from "@/flags/queries";
import { Controls } from "@/player/Controls";
import { Stage } from "@/player/Stage";
import { Storyboard } from "@/storyboard/Storyboard";
import { Timeline } from "@/timeline/Timeline";
import { useAddress } from "@/ui/useAddress";
import { useOneColumn } from "@/ui/screens";
import classes from "./RecordingPage.module.css";
import { useLiveResults } from "./results";
import { type Review, ReviewContext, useNewReview } from "./review";
import { SidePanel } from "./SidePanel";

/** A guard who taps an alert's link sees its scene at once. */
function useLoopInOneColumn({ recording, playhead }: Review, id: number | null) {
  const flag = useFlag(id);
  const wanted = useOneColumn() && recording.kind === "video" && flag?.alert && flag.recording === recording.id;
  const play = useEffectEvent(() => flag && playhead.setLoop(sceneOf(flag)));
  useEffect(() => void (wanted && play()), [wanted]);
}

export function Workspace({ recording }: { recording: Recording }) {
  const [address] = useAddress();
  const review = useNewReview(recording, address);
  useLoopInOneColumn(review, address.track ? null : Number(address.flag));
  const isPhoto = recording.kind === "photo";
  useLiveResults(recording);
  return (
    <ReviewContext value={review}>
      <div className={classes.workspace} data-photo={isPhoto || undefined}>
        <Paper component="section" aria-label="Player" withBorder style={{ gridArea: "player", overflow: "hidden" }}>
          <Stage />
          <Controls />
        </Paper>
        {!isPhoto && (
          <div style={{ gridArea: "timeline" }}>
            <Timeline />
            <RecordingMarks />
          </div>
        )}
        <SidePanel />
        {!isPhoto && <Storyboard />}
      </div>
    </ReviewContext>
  );
}
