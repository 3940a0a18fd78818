import type { FlagSpan } from "@/api/types";
import { drawLineFace, inkOn } from "@/faces/drawing";
import type { Vocabulary } from "@/faces/vocabulary";
import type { Surface } from "@/ui/useCanvas";
import type { Face } from "./faces";
import { around, type Box, type Framing, onStage } from "./framing";

export interface Overlay {
  faces: Face[];
  /** The alerts that are going on. */
  groups: Pick<FlagSpan, "tracks" | "expression">[];
  selectedTrack: number | null;
  anonymous: boolean;
}

const LABEL_HEIGHT = 15;
/** A narrower face gets a label only for a negative expression. */
const LEAST_LABELLED = 18;
const GROUP_COLOUR = "#ff6b4a";
const SHADE = "rgb(0 0 0 / 45%)";

/** A line with a dark edge, which shows on any footage. */
function outline(
  context: CanvasRenderingContext2D,
  [x, y, width, height]: Box,
  colour: string,
  thickness: number,
  edged: boolean,
) {
  context.beginPath();
  context.roundRect(x, y, width, height, 4);
  context.strokeStyle = SHADE;
  context.lineWidth = thickness + 1.5;
  if (edged) context.stroke();
  context.strokeStyle = colour;
  context.lineWidth = thickness;
  context.stroke();
}

/** Centred on `x`, with its top at `y`, and kept on the stage. */
function label({ context, width, height }: Surface, text: string, x: number, y: number, colour: string) {
  const room = context.measureText(text).width + 8;
  const left = Math.max(0, Math.min(x - room / 2, width - room));
  const top = Math.max(0, Math.min(y, height - LABEL_HEIGHT));
  context.beginPath();
  context.roundRect(left, top, room, LABEL_HEIGHT, 3);
  context.fillStyle = colour;
  context.fill();
  context.fillStyle = inkOn(colour);
  context.fillText(text, left + 4, top + 11);
}

export function paintOverlay(surface: Surface, framing: Framing, vocabulary: Vocabulary, overlay: Overlay) {
  const { context, ink, width, height } = surface;
  const { groups, selectedTrack, anonymous } = overlay;
  const faces = overlay.faces
    .map((face) => ({ ...face, box: onStage(face.box, framing) }))
    .filter(({ box: [x, y, across, down] }) => x < width && y < height && x + across > 0 && y + down > 0);
  context.font = `600 10.5px ${ink.font}`;

  for (const { box, expression, outline: points, track } of faces) {
    const colour = vocabulary.colourOf(expression);
    context.setLineDash(expression === "unreadable" ? [3, 3] : []);
    if (anonymous && points) drawLineFace(context, vocabulary, points, box, colour, ink.text);
    else outline(context, box, colour, vocabulary.isMarked(expression) ? 2.25 : 1.5, true);
    context.setLineDash([]);
    if (track === selectedTrack)
      outline(
        context,
        [box[0] - 4, box[1] - 4, box[2] + 8, box[3] + 8],
        anonymous ? ink.accent : "#fff",
        2,
        !anonymous,
      );
  }

  for (const { box, expression, track, corrected } of faces) {
    // Small calm faces go without, or labels would bury a crowd.
    const roomy = box[2] >= 56 || track === selectedTrack;
    const words = `${track} ${expression}${corrected ? " (corrected)" : ""}`;
    const text = roomy
      ? words
      : vocabulary.isMarked(expression)
        ? expression
        : box[2] >= 24 && (expression === "neutral" ? String(track) : expression);
    const fits = roomy || box[2] >= LEAST_LABELLED || vocabulary.isNegative(expression);
    if (text && fits) label(surface, text, box[0] + box[2] / 2, box[1] + box[3] + 2, vocabulary.colourOf(expression));
  }

  for (const { tracks, expression } of groups) {
    const members = faces.filter(({ track }) => tracks.includes(track));
    if (!members.length) continue;
    const [x, y, across, down] = around(members.map(({ box }) => box));
    context.setLineDash([7, 4]);
    outline(context, [x - 10, y - 10, across + 20, down + 16 + LABEL_HEIGHT], GROUP_COLOUR, 2, !anonymous);
    context.setLineDash([]);
    label(surface, `Group of ${tracks.length}: ${expression}`, x + across / 2, y - 12 - LABEL_HEIGHT, GROUP_COLOUR);
  }
}
