import { Paper } from "@mantine/core";
import type { Recording } from "@/api/types";
import { RecordingMarks } from "@/marks/RecordingMarks";
import { Controls } from "@/player/Controls";
import { Stage } from "@/player/Stage";
import { Storyboard } from "@/storyboard/Storyboard";
import { Timeline } from "@/timeline/Timeline";
import classes from "./RecordingPage.module.css";
import { useLiveResults } from "./results";
import { ReviewContext, useNewReview } from "./review";
import { SidePanel } from "./SidePanel";

export function Workspace({ recording }: { recording: Recording }) {
  const review = useNewReview(recording);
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
