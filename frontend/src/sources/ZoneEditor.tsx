import { clamp } from "@mantine/hooks";
import { X } from "lucide-react";
import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef, useState } from "react";
import { IconButton } from "@/ui/IconButton";
import { sum } from "@/ui/numbers";
import classes from "./ZoneEditor.module.css";

/** Points are fractions of the frame's width and height. */
type Point = number[];
export type Zone = Point[];

const SMALLEST = 0.015;
const NUDGES: Record<string, Point> = {
  ArrowLeft: [-0.01, 0],
  ArrowRight: [0.01, 0],
  ArrowUp: [0, -0.01],
  ArrowDown: [0, 0.01],
};

export const rectangle = ([left, top]: Point, [right, bottom]: Point): Zone => [
  [left, top],
  [right, top],
  [right, bottom],
  [left, bottom],
];

const inFrame = (point: Point) => point.map((value) => Math.round(clamp(value, 0, 1) * 1e4) / 1e4);
const centre = (zone: Zone) => [0, 1].map((axis) => sum(zone.map((point) => point[axis])) / zone.length);
const placeAt = ([x, y]: Point) => ({ left: `${x * 100}%`, top: `${y * 100}%` });

interface Props {
  zones: Zone[];
  /** Without it, the zones are only shown. */
  onChange?: (zones: Zone[]) => void;
  aspectRatio: number;
  /** The frame to draw on. */
  children: ReactNode;
}

/** Dragging over the frame draws a zone, and its corners then move one by one, by pointer or arrow keys. */
export function ZoneEditor({ zones, onChange, aspectRatio, children }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const [drag, setDrag] = useState<{ zone: number; corner?: number; from: Point; to: Point } | null>(null);

  const moved = (zone: number, corner: number, to: Point) => zones.with(zone, zones[zone].with(corner, inFrame(to)));
  let shown = zones;
  if (drag)
    shown =
      drag.corner === undefined ? [...zones, rectangle(drag.from, drag.to)] : moved(drag.zone, drag.corner, drag.to);

  function pointOf(event: PointerEvent): Point {
    const { left, top, width, height } = frame.current?.getBoundingClientRect() ?? new DOMRect();
    return inFrame([(event.clientX - left) / width, (event.clientY - top) / height]);
  }

  function start(event: PointerEvent, zone: number, corner?: number) {
    if (!onChange || event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setDrag({ zone, corner, from: pointOf(event), to: pointOf(event) });
  }

  function finish() {
    if (!drag) return;
    const farEnough = [0, 1].map((axis) => Math.abs(drag.to[axis] - drag.from[axis]) >= SMALLEST);
    if (drag.corner === undefined ? farEnough.every(Boolean) : drag.to !== drag.from) onChange?.(shown);
    setDrag(null);
  }

  function nudge(event: KeyboardEvent, zone: number, corner: number) {
    const step = NUDGES[event.key];
    if (!step) return;
    event.preventDefault();
    onChange?.(
      moved(
        zone,
        corner,
        zones[zone][corner].map((value, axis) => value + step[axis]),
      ),
    );
  }

  return (
    <div
      ref={frame}
      className={classes.frame}
      style={{ aspectRatio }}
      onPointerMove={(event) => drag && setDrag({ ...drag, to: pointOf(event) })}
      onPointerUp={finish}
      onPointerCancel={() => setDrag(null)}
    >
      {children}
      <svg
        viewBox="0 0 1 1"
        preserveAspectRatio="none"
        role="img"
        aria-label="Zones to ignore"
        className={onChange && classes.drawing}
        onPointerDown={(event) => start(event, zones.length)}
      >
        {shown.map((zone, index) => (
          <polygon key={index} className={classes.zone} points={zone.join(" ")} />
        ))}
      </svg>
      {onChange &&
        shown.slice(0, zones.length).map((points, zone) => (
          <div key={zone}>
            <span className={classes.label} style={placeAt(centre(points))}>
              Zone {zone + 1}
              <IconButton
                icon={X}
                size="sm"
                label={`Remove zone ${zone + 1}`}
                onClick={() => onChange(zones.toSpliced(zone, 1))}
              />
            </span>
            {points.map((point, corner) => (
              <button
                key={corner}
                type="button"
                className={classes.corner}
                style={placeAt(point)}
                aria-label={`Corner ${corner + 1} of zone ${zone + 1}; move it with the arrow keys`}
                onPointerDown={(event) => start(event, zone, corner)}
                onKeyDown={(event) => nudge(event, zone, corner)}
              />
            ))}
          </div>
        ))}
    </div>
  );
}
