import { useVocabulary } from "@/faces/vocabulary";
import { frame } from "@/player/framing";
import { paintOverlay } from "@/player/overlay";
import { useAnonymous } from "@/ui/anonymous";
import { useCanvas } from "@/ui/useCanvas";
import { count } from "@/ui/words";
import classes from "./Live.module.css";
import { type LiveView, useShot } from "./shots";

/** On a narrower stage the lines and labels shrink too, or they would hide the picture. */
const LABELLED_WIDTH = 280;

/** A camera's latest picture with its faces and alerts. It fills the element that it is put in. */
export function LiveStage({ view, name }: { view: LiveView; name: string }) {
  const vocabulary = useVocabulary();
  const anonymous = useAnonymous();
  const { scene, bitmap } = useShot(view);

  const canvas = useCanvas((whole) => {
    if (!scene) return;
    const shrink = Math.min(1, whole.width / LABELLED_WIDTH);
    const surface = { ...whole, width: whole.width / shrink, height: whole.height / shrink };
    surface.context.scale(shrink, shrink);
    const framing = frame(scene, surface);
    if (bitmap?.width && !anonymous)
      surface.context.drawImage(
        bitmap,
        framing.x,
        framing.y,
        scene.width * framing.scale,
        scene.height * framing.scale,
      );
    const faces = scene.faces.map((face) => ({ ...face, outline: face.outline ?? undefined, corrected: false }));
    paintOverlay(surface, framing, vocabulary, { faces, groups: scene.alerts, selectedTrack: null, anonymous });
  });
  const label = `${name}: ${count(scene?.faces.length ?? 0, "face")}`;
  return <canvas ref={canvas} className={classes.layer} role="img" aria-label={label} />;
}
