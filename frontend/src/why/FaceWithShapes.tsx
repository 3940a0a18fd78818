import { Box } from "@mantine/core";
import type { Reading } from "@/api/types";
import { useVocabulary } from "@/faces/vocabulary";
import { useReview } from "@/recording/review";
import { Picture } from "@/ui/Picture";
import { useFold } from "./folds";

const SIDE = 148;

/** A face with the lines on which its seven shapes are measured. `pointed` picks one of them out. */
export function FaceWithShapes({ reading, pointed }: { reading: Reading; pointed: number | null }) {
  const { shapes, placeOf } = useVocabulary();
  const { recording } = useReview();
  const [open] = useFold("shapes");
  const { t, picture_box, points } = reading;
  const pathOf = (lines: number[][]) =>
    lines.map((line) => `M${line.map((landmark) => points[placeOf[landmark]]).join("L")}`).join("");
  return (
    <Box pos="relative" w={SIDE} flex="none">
      <Picture
        path={`/recordings/${recording.id}/frame.jpg`}
        query={{ t, box: picture_box.join(), width: 2 * SIDE }}
        alt={`Face ${reading.track}`}
        ratio={1}
      />
      {open && (
        <svg
          viewBox={picture_box.join(" ")}
          role="img"
          aria-label="The seven shapes on the face"
          fill="none"
          strokeLinejoin="round"
          strokeLinecap="round"
          style={{ position: "absolute", inset: 0 }}
        >
          {shapes.map(({ name, lines }, index) => (
            <g key={name} opacity={pointed === null || pointed === index ? 1 : 0.15}>
              <title>{name}</title>
              <path
                d={pathOf(lines)}
                stroke="#0b0d11"
                strokeOpacity={0.55}
                strokeWidth={pointed === index ? 4 : 2.5}
                vectorEffect="non-scaling-stroke"
              />
              <path
                d={pathOf(lines)}
                stroke="#7ce4ff"
                strokeWidth={pointed === index ? 2.5 : 1.25}
                vectorEffect="non-scaling-stroke"
              />
            </g>
          ))}
        </svg>
      )}
    </Box>
  );
}
