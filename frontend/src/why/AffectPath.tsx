import { ReferenceDot, ReferenceLine, Scatter, ScatterChart, XAxis, YAxis } from "recharts";
import type { Reading } from "@/api/types";
import { useVocabulary } from "@/faces/vocabulary";
import { DIMMED, LINE, TEXT } from "@/ui/chart";

const AXIS = { type: "number", domain: [-1.1, 1.1], ticks: [-1, 0, 1], tick: TEXT, stroke: LINE } as const;

/** A face's path on the plane of valence and arousal, among the places of the expressions. */
export function AffectPath({ reading: { path, valence, arousal, most_probable } }: { reading: Reading }) {
  const { affect, colourOf } = useVocabulary();
  return (
    <ScatterChart
      responsive
      width="100%"
      height={230}
      margin={{ top: 8, right: 8, bottom: 0, left: 0 }}
      accessibilityLayer={false}
    >
      <XAxis {...AXIS} dataKey="valence" height={34} label={{ ...TEXT, value: "valence", position: "insideBottom" }} />
      <YAxis {...AXIS} dataKey="arousal" width={36} label={{ ...TEXT, value: "arousal", angle: -90, dx: -10 }} />
      <ReferenceLine x={0} stroke={LINE} />
      <ReferenceLine y={0} stroke={LINE} />
      <Scatter
        data={path}
        line={{ stroke: DIMMED, strokeOpacity: 0.6 }}
        isAnimationActive={false}
        shape={({ cx, cy, payload }) => <circle cx={cx} cy={cy} r={2} fill={colourOf(payload.expression)} />}
      />
      {Object.entries(affect).map(([name, [x, y]]) => (
        <ReferenceDot
          key={name}
          x={x}
          y={y}
          r={5}
          fill="none"
          stroke={colourOf(name)}
          strokeWidth={1.5}
          label={{ ...TEXT, value: name, position: y > 0.1 ? "top" : "bottom" }}
        />
      ))}
      <ReferenceDot
        x={valence}
        y={arousal}
        r={5}
        fill={colourOf(most_probable)}
        stroke="var(--mantine-color-text)"
        strokeWidth={2}
      />
    </ScatterChart>
  );
}
