import { placeOf } from "@/clips/Board";
import { useReview } from "@/recording/review";
import { xOf } from "@/timeline/layout";
import { useStore, useStorePart } from "@/ui/store";
import classes from "./Marks.module.css";
import { useMarksOn } from "./queries";

/** The marks that a recording's playhead is in. */
export function useMarksHere() {
  const { recording, playhead } = useReview();
  const marks = useMarksOn(recording);
  const here = useStorePart(playhead, ({ t }) =>
    marks.map(({ start, end }) => Number(start - 0.1 <= t && t <= end + 0.1)).join(""),
  );
  return marks.filter((_, index) => here[index] === "1");
}

/** Over the timeline's canvas. */
export function MarkBands({ width }: { width: number }) {
  const { recording, viewport } = useReview();
  const span = useStore(viewport);
  return useMarksOn(recording)
    .filter(({ start, end }) => start <= span.end && end >= span.start)
    .map(({ id, start, end, by }) => {
      const [left, right] = [Math.max(start, span.start), Math.min(end, span.end)].map((t) => xOf(t, span, width));
      return (
        <div key={id} className={classes.band} style={{ left, width: right - left }} aria-hidden>
          <span>Marked by {by}</span>
        </div>
      );
    });
}

/** Over the footage. */
export function MarkBoxes() {
  const { recording } = useReview();
  return useMarksHere().map(
    ({ id, box, by }) =>
      box && (
        <div key={id} className={classes.box} style={placeOf(box, recording)} aria-hidden>
          <span>Marked by {by}</span>
        </div>
      ),
  );
}
