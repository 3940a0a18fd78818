import { Group, SegmentedControl, SimpleGrid, Text } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { Expression } from "@/faces/Expression";
import { useVocabulary } from "@/faces/vocabulary";
import { Panel } from "@/ui/Panel";

const HEIGHT = 90;

function BoxPlot({
  feature: { feature, f, p, significant, boxes },
  labels,
}: {
  feature: Schemas["ScreenedFeature"];
  labels: string[];
}) {
  const { colourOf } = useVocabulary();
  const values = Object.values(boxes).flat();
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const step = 100 / labels.length;
  return (
    <div>
      <Text size="xs" fw={600}>
        {feature}
      </Text>
      <Text size="xs" c="dimmed">
        F {f > 1e5 ? "> 100,000" : f.toFixed(1)}, p {p < 0.001 ? "< 0.001" : p.toFixed(3)}
        {!significant && ", not significant"}
      </Text>
      <svg
        width="100%"
        height={HEIGHT}
        role="img"
        aria-label={`Medians: ${labels.map((label) => `${label} ${boxes[label][2].toPrecision(3)}`).join(", ")}`}
      >
        {labels.map((label, index) => {
          const [low, lower, median, upper, high] = boxes[label].map(
            (value) => 4 + ((HEIGHT - 8) * (most - value)) / (most - least || 1),
          );
          const [left, middle, right] = [0.2, 0.5, 0.8].map((share) => `${(index + share) * step}%`);
          return (
            <g key={label} stroke={colourOf(label)} fill={colourOf(label)}>
              <title>{`${label}: ${boxes[label].map((value) => value.toPrecision(3)).join(", ")}`}</title>
              <line x1={middle} x2={middle} y1={low} y2={high} />
              <rect x={left} width={`${0.6 * step}%`} y={upper} height={lower - upper} rx={2} fillOpacity={0.6} />
              <line x1={left} x2={right} y1={median} y2={median} stroke="var(--mantine-color-text)" strokeWidth={1.5} />
            </g>
          );
        })}
      </svg>
    </div>
  );
}

export function Anova({ screens }: { screens: Schemas["Screen"][] }) {
  const [chosen, choose] = useState(screens[0].name);
  const { features } = screens.find(({ name }) => name === chosen) ?? screens[0];
  const labels = useVocabulary().expressions.filter((label) => label in features[0].boxes);
  return (
    <Panel
      title="Which features tell expressions apart"
      about="One-way ANOVA on the training examples. The larger F is, the better the feature separates the expressions."
      actions={
        <SegmentedControl
          aria-label="Features"
          size="xs"
          data={screens.map(({ name }) => name)}
          value={chosen}
          onChange={choose}
        />
      }
    >
      <SimpleGrid cols={{ base: 2, sm: 4, lg: 7 }}>
        {features.map((feature) => (
          <BoxPlot key={feature.feature} feature={feature} labels={labels} />
        ))}
      </SimpleGrid>
      <Group gap="2px 12px" fz="xs">
        {labels.map((label) => (
          <Expression key={label} name={label} />
        ))}
      </Group>
    </Panel>
  );
}
