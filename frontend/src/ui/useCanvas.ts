import { useComputedColorScheme } from "@mantine/core";
import { useEffect, useEffectEvent, useRef } from "react";

export interface Surface {
  context: CanvasRenderingContext2D;
  /** In CSS pixels, as are all coordinates. */
  width: number;
  height: number;
  ink: Ink;
}

type Ink = ReturnType<typeof readInk>;

function readInk() {
  const style = getComputedStyle(document.documentElement);
  const read = (name: string) => style.getPropertyValue(name);
  return {
    text: read("--mantine-color-text"),
    dimmed: read("--mantine-color-dimmed"),
    line: read("--mantine-color-default-border"),
    paper: read("--mantine-color-body"),
    ground: read("--mien-ground"),
    alert: read("--mien-alert"),
    accent: read("--mantine-color-anchor"),
    font: read("--mantine-font-family"),
  };
}

/**
 * A sharp canvas of the size that CSS gives it. It is painted at most once a frame: after each render, when its size or
 * the theme changes, and when the store that it follows does.
 */
export function useCanvas(
  paint: (surface: Surface) => void,
  follows?: { subscribe(listener: () => void): () => void },
) {
  const ref = useRef<HTMLCanvasElement>(null);
  const repaint = useRef<() => void>(null);
  const scheme = useComputedColorScheme();
  const paintLatest = useEffectEvent(paint);

  useEffect(() => {
    const canvas = ref.current;
    const context = canvas?.getContext("2d");
    if (!canvas || !context) return;
    let ink: Ink | undefined;
    let frame = 0;

    const paintNow = () => {
      frame = 0;
      ink ??= readInk();
      const { clientWidth: width, clientHeight: height } = canvas;
      const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
      if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
      context.reset();
      context.scale(devicePixelRatio, devicePixelRatio);
      if (width && height) paintLatest({ context, width, height, ink });
    };
    const schedule = () => void (frame ||= requestAnimationFrame(paintNow));

    repaint.current = schedule;
    const observer = new ResizeObserver(schedule);
    observer.observe(canvas);
    const unsubscribe = follows?.subscribe(schedule);
    void document.fonts.ready.then(schedule);
    return () => {
      cancelAnimationFrame(frame);
      observer.disconnect();
      unsubscribe?.();
    };
  }, [follows, scheme]);

  useEffect(() => repaint.current?.());
  return ref;
}

/** Where a pointer is, from the top left corner of the element that handles the event. */
export function pointerIn(event: { clientX: number; clientY: number; currentTarget: EventTarget | null }) {
  const { left, top, width, height } = (event.currentTarget as Element).getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top, width, height };
}
