import { clamp } from "@mantine/hooks";
import { type PointerEvent, type ReactNode, useState } from "react";
import type { Size } from "@/player/framing";
import { pointerIn } from "@/ui/useCanvas";
import classes from "./Board.module.css";

const SMALLEST_SIDE = 4;

/** Where a box of the footage lies on something that shows the whole picture. */
export const placeOf = ([x, y, width, height]: number[], size: Size) => ({
  left: `${(100 * x) / size.width}%`,
  top: `${(100 * y) / size.height}%`,
  width: `${(100 * width) / size.width}%`,
  height: `${(100 * height) / size.height}%`,
});

interface Props {
  size: Size;
  boxes: number[][];
  /** While it is given, dragging draws a box. */
  onDraw?: (box: number[]) => void;
  children: ReactNode;
}

/** A picture of footage with boxes on it. */
export function Board({ size, boxes, onDraw, children }: Props) {
  const [drag, setDrag] = useState<{ from: number[]; box: number[] } | null>(null);

  function pixelAt(event: PointerEvent) {
    const { x, y, width, height } = pointerIn(event);
    return [clamp(x / width, 0, 1) * size.width, clamp(y / height, 0, 1) * size.height].map(Math.round);
  }
  function begin(event: PointerEvent) {
    event.currentTarget.setPointerCapture(event.pointerId);
    setDrag({ from: pixelAt(event), box: [...pixelAt(event), 0, 0] });
  }
  function move(event: PointerEvent) {
    if (!drag) return;
    const [[x, y], [left, top]] = [pixelAt(event), drag.from];
    setDrag({ ...drag, box: [Math.min(x, left), Math.min(y, top), Math.abs(x - left), Math.abs(y - top)] });
  }
  function end() {
    if (drag && Math.min(...drag.box.slice(2)) >= SMALLEST_SIDE) onDraw?.(drag.box);
    setDrag(null);
  }

  const ratio = size.width / size.height;
  return (
    <div
      className={classes.board}
      style={{ aspectRatio: ratio, maxWidth: `${48 * ratio}dvh` }}
      data-testid="board"
      data-drawing={onDraw ? true : undefined}
      onPointerDown={onDraw && begin}
      onPointerMove={move}
      onPointerUp={end}
      onPointerCancel={() => setDrag(null)}
    >
      {children}
      {[...boxes, ...(drag ? [drag.box] : [])].map((box, index) => (
        <div key={index} className={classes.box} style={{ ...placeOf(box, size), pointerEvents: "none" }} />
      ))}
    </div>
  );
}
