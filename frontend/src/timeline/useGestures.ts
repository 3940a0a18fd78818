import { type PointerEvent, type RefObject, useEffect, useEffectEvent, useRef } from "react";
import { pointerIn } from "@/ui/useCanvas";
import { lengthOf } from "./span";
import type { Viewport } from "./viewport";

export type Pointer = ReturnType<typeof pointerIn>;

interface Options {
  /** The pixels at the canvas's left that show no time. */
  gutter: number;
  /** Whether a drag that begins here moves the playhead, and not the view. */
  scrubsFrom: (pointer: Pointer) => boolean;
  /** Whether the wheel zooms without Ctrl too. */
  wheelZooms?: boolean;
  onClick: (pointer: Pointer) => void;
  onScrub: (t: number) => void;
  onHover: (pointer: Pointer | null) => void;
}

const CLICK_SLACK = 4;

/** A drag pans or scrubs; a pinch or Ctrl with the wheel zooms. */
export function useGestures(canvas: RefObject<HTMLCanvasElement | null>, viewport: Viewport, options: Options) {
  const fingers = useRef(new Map<number, number>());
  const gesture = useRef({ from: 0, moved: false, scrubs: false });

  const secondsIn = (pixels: number, width: number) => (pixels / (width - options.gutter)) * lengthOf(viewport.get());
  const timeAt = (x: number, width: number) => viewport.get().start + secondsIn(x - options.gutter, width);
  const panBy = (pixels: number, width: number) => viewport.pan(secondsIn(pixels, width));

  const onWheel = useEffectEvent((event: WheelEvent) => {
    const { x, width } = pointerIn(event);
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (event.ctrlKey || event.metaKey || (options.wheelZooms && !sideways))
      viewport.zoom(Math.exp(event.deltaY / 250), timeAt(x, width));
    else if (sideways) panBy(event.deltaX || event.deltaY, width);
    else return;
    event.preventDefault();
  });

  // React's own wheel listeners are passive, so they cannot keep the browser from zooming the page.
  useEffect(() => {
    const element = canvas.current;
    const listener = (event: WheelEvent) => onWheel(event);
    element?.addEventListener("wheel", listener, { passive: false });
    return () => element?.removeEventListener("wheel", listener);
  }, [canvas]);

  return {
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      const { x } = pointerIn(event);
      event.currentTarget.setPointerCapture(event.pointerId);
      fingers.current.set(event.pointerId, x);
      gesture.current = {
        from: x,
        moved: fingers.current.size > 1,
        scrubs: options.scrubsFrom(pointerIn(event)),
      };
    },
    onPointerMove(event: PointerEvent) {
      const pointer = pointerIn(event);
      const { x, width } = pointer;
      const last = fingers.current.get(event.pointerId);
      if (last === undefined) return options.onHover(pointer);
      gesture.current.moved ||= Math.abs(x - gesture.current.from) > CLICK_SLACK;
      if (!gesture.current.moved) return;
      options.onHover(null);
      fingers.current.set(event.pointerId, x);
      const other = [...fingers.current].find(([id]) => id !== event.pointerId)?.[1];
      if (other !== undefined)
        viewport.zoom((Math.abs(last - other) + 1) / (Math.abs(x - other) + 1), timeAt(other, width));
      else if (gesture.current.scrubs) options.onScrub(timeAt(x, width));
      else panBy(last - x, width);
    },
    onPointerUp(event: PointerEvent) {
      if (fingers.current.delete(event.pointerId) && !gesture.current.moved) options.onClick(pointerIn(event));
    },
    onPointerCancel: (event: PointerEvent) => void fingers.current.delete(event.pointerId),
    onPointerLeave: () => options.onHover(null),
  };
}
