import { Group, Text } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { finePercent, interval } from "./words";

interface Props {
  quality: Schemas["Quality"];
  /** The default model on the same faces. */
  baseline?: Schemas["Quality"] | null;
}

export function Accuracy({ quality: { accuracy, balanced_accuracy }, baseline }: Props) {
  return (
    <Group gap="sm" wrap="nowrap" mb={6}>
      <Text fz={30} fw={600} lh={1} flex="none" data-testid="accuracy">
        {finePercent(accuracy.value)}
      </Text>
      <Text size="xs" c="dimmed">
        correct (likely {interval(accuracy)}), or {finePercent(balanced_accuracy.value)} if every expression counts
        equally.
        {baseline && ` The default model gets ${finePercent(baseline.accuracy.value)} of the same faces right.`}
      </Text>
    </Group>
  );
}
