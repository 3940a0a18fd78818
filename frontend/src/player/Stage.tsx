import { useFlag } from "@/flags/queries";
import { MarkBoxes } from "@/marks/overlays";
import { useReview } from "@/recording/review";
import { useOverview } from "@/timeline/queries";
import { padded } from "./framing";
import { Screen } from "./Screen";

/** The screen of a recording's page. */
export function Stage() {
  const { recording, length, playhead, flag, track, zoomed, showFace } = useReview();
  const group = useFlag(flag)?.box;
  return (
    <Screen
      {...{ recording, length, playhead, flag, track }}
      flags={useOverview().data?.flags ?? []}
      part={zoomed && group ? padded(group, 0.3) : null}
      label="The faces in view, which the Faces tab lists"
      style={{ aspectRatio: Math.min(recording.width / recording.height, 16 / 9) }}
      onFace={showFace}
      onPicture={() => recording.kind === "video" && playhead.toggle()}
      overlay={<MarkBoxes />}
    />
  );
}
