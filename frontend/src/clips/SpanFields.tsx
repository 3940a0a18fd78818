import { Group, NumberInput } from "@mantine/core";
import { moment } from "@/time/format";
import type { Span } from "@/timeline/span";

const EDGES = { start: "From", end: "To" } as const;

interface Props {
  span: Span;
  startedAt: string | null;
  onChange: (span: Span) => void;
}

export function SpanFields({ span, startedAt, onChange }: Props) {
  return (
    <Group grow gap="xs" align="start">
      {(["start", "end"] as const).map((edge) => (
        <NumberInput
          key={edge}
          label={`${EDGES[edge]}, in seconds`}
          description={moment(span[edge], startedAt, true)}
          inputWrapperOrder={["label", "input", "description"]}
          min={0}
          decimalScale={1}
          allowNegative={false}
          defaultValue={Number(span[edge].toFixed(1))}
          onChange={(value) => onChange({ start: span.start, end: span.end, [edge]: Number(value) || 0 })}
        />
      ))}
    </Group>
  );
}
