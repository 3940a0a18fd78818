import { Bar, BarChart, Rectangle, ReferenceLine, XAxis, YAxis } from "recharts";
import type { Reading } from "@/api/types";
import { useVocabulary } from "@/faces/vocabulary";
import { sum } from "@/ui/numbers";
import { signed } from "@/ui/words";

const ROW_HEIGHT = 19;
const TICK = { fontSize: 12, fill: "var(--mantine-color-text)" };
const AXIS = { type: "category", axisLine: false, tickLine: false, tickSize: 0, interval: 0 } as const;

/** A waterfall: each part's bar starts where the last one ended, and hollow bars lead back. */
export function Contributions({ reading: { contributions, score, most_probable } }: { reading: Reading }) {
  const colour = useVocabulary().colourOf(most_probable);
  const steps = contributions.map(({ part, value }, index) => {
    const before = sum(contributions.slice(0, index).map((earlier) => earlier.value));
    return { part, value, range: [before, before + value], colour };
  });
  const rows = [...steps, { part: "score", value: score, range: [0, score], colour: "var(--mantine-color-text)" }];
  return (
    <BarChart
      responsive
      layout="vertical"
      data={rows}
      height={rows.length * ROW_HEIGHT}
      width="100%"
      margin={{ top: 0, right: 0, bottom: 0, left: 0 }}
      barSize={10}
      accessibilityLayer={false}
    >
      <XAxis type="number" hide domain={["dataMin", "dataMax"]} padding={{ left: 6, right: 6 }} />
      <YAxis {...AXIS} dataKey="part" width={116} tick={{ ...TICK, textAnchor: "start", dx: -114, width: 200 }} />
      <YAxis
        {...AXIS}
        dataKey="part"
        yAxisId="values"
        orientation="right"
        width={44}
        tick={TICK}
        tickFormatter={(part) => signed(rows.find((row) => row.part === part)?.value ?? 0)}
      />
      <ReferenceLine x={0} stroke="var(--mantine-color-default-border)" />
      <Bar
        dataKey="range"
        isAnimationActive={false}
        shape={({ x, y, width, height, payload: row }) => (
          <Rectangle
            x={x}
            y={y}
            width={Math.abs(width) < 1 ? 1 : width}
            height={height}
            stroke={row.colour}
            fill={row.value < 0 ? "none" : row.colour}
          />
        )}
      />
    </BarChart>
  );
}
