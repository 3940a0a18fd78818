import { CartesianGrid, Legend, Line, LineChart, XAxis, YAxis } from "recharts";
import type { Schemas } from "@/api/types";
import { LINE, TEXT } from "@/ui/chart";
import { percent } from "@/ui/words";

const COLOURS = ["var(--mantine-color-anchor)", "var(--mien-alert)"];

/** Sideways turns share a colour, and so do nods; the second of each pair is dashed. */
export function PoseSweep({ sweep: { angles, turns } }: { sweep: Schemas["Sweep"] }) {
  const rows = angles.map((angle, step) => ({
    angle,
    ...Object.fromEntries(turns.map(({ direction, accuracy }) => [direction, accuracy[step]])),
  }));
  return (
    <LineChart
      responsive
      width="100%"
      height={180}
      data={rows}
      margin={{ top: 8, right: 12 }}
      accessibilityLayer={false}
    >
      <CartesianGrid stroke={LINE} vertical={false} />
      <XAxis dataKey="angle" unit="°" tick={TEXT} stroke={LINE} height={20} />
      <YAxis domain={[0, 1]} tickFormatter={percent} tick={TEXT} stroke={LINE} width={42} />
      <Legend iconType="plainline" itemSorter={null} wrapperStyle={{ fontSize: 12 }} />
      {turns.map(({ direction }, index) => (
        <Line
          key={direction}
          dataKey={direction}
          stroke={COLOURS[index >> 1]}
          strokeDasharray={index % 2 ? "4 3" : undefined}
          strokeWidth={1.5}
          dot={false}
          isAnimationActive={false}
        />
      ))}
    </LineChart>
  );
}
