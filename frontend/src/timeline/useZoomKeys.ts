import type { Playhead } from "@/player/playhead";
import { type Shortcut, useShortcuts } from "@/ui/shortcuts";
import { lengthOf } from "./span";
import type { Viewport } from "./viewport";

/** The keys that move a timeline's view. Returns a zoom, which keeps the playhead in its place if it is in view. */
export function useZoomKeys(viewport: Viewport, playhead: Playhead, reset: Omit<Shortcut, "keys">) {
  function zoom(factor: number) {
    const { start, end } = viewport.get();
    viewport.zoom(factor, start <= playhead.t && playhead.t <= end ? playhead.t : (start + end) / 2);
  }
  const pan = (share: number) => viewport.pan(share * lengthOf(viewport.get()));

  useShortcuts("Timeline", [
    { keys: ["+", "="], label: "Zoom in; or Ctrl and the wheel", run: () => zoom(0.5), repeats: true },
    { keys: ["-"], label: "Zoom out", run: () => zoom(2), repeats: true },
    { keys: ["0"], ...reset },
    { keys: ["["], label: "Pan back; or drag", run: () => pan(-0.25), repeats: true },
    { keys: ["]"], label: "Pan forward", run: () => pan(0.25), repeats: true },
  ]);
  return zoom;
}
