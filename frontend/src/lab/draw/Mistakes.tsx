import { SimpleGrid, Text, UnstyledButton } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { Expression } from "@/faces/Expression";
import { Panel } from "@/ui/Panel";
import { ExampleFace } from "../ExampleFace";

const MOST_SHOWN = 15;

interface Props {
  map: Schemas["Map"];
  wrong: Schemas["Mistake"][];
  onPoint: (point: number | null) => void;
}

export function Mistakes({ map, wrong, onPoint }: Props) {
  const shown = wrong.length > MOST_SHOWN ? `${MOST_SHOWN} of the ${wrong.length.toLocaleString()}. All` : "They";
  const about = wrong.length ? `${shown} are circled on the map. Point at one to find it.` : "None.";
  // Taken at even steps, since examples lie in the order of their labels.
  const step = Math.max(1, wrong.length / MOST_SHOWN);
  const sample = wrong.slice(0, MOST_SHOWN).map((_, index) => wrong[Math.floor(index * step)]);
  return (
    <Panel title="Mistakes" about={about}>
      <SimpleGrid cols={5} spacing={6} verticalSpacing={6} onPointerLeave={() => onPoint(null)}>
        {sample.map(({ point, read_as }) => (
          <UnstyledButton
            key={point}
            fz={11}
            onPointerEnter={() => onPoint(point)}
            onFocus={() => onPoint(point)}
            onBlur={() => onPoint(null)}
          >
            {map.example && <ExampleFace id={map.example[point]} alt="" />}
            <Expression name={map.labels[map.label[point]]} />
            <Text fz={11} c="dimmed" truncate>
              as {read_as}
            </Text>
          </UnstyledButton>
        ))}
      </SimpleGrid>
    </Panel>
  );
}
