import { Table, Text, UnstyledButton } from "@mantine/core";
import { X } from "lucide-react";
import type { Schemas } from "@/api/types";
import { IconButton } from "@/ui/IconButton";
import { finePercent, interval } from "../words";
import type { Comparing, Entry } from "./queries";

const FIGURES = { balanced_accuracy: "Balanced", macro_f1: "Macro-F1", answered: "Not uncertain" } as const;

/** An accuracy with its interval, on a scale from 0 to 100% that marks the default's. */
function Range({ estimate, mark }: { estimate: Schemas["Estimate"]; mark: number | null }) {
  const [x, low, high, at] = [estimate.value, estimate.low, estimate.high, mark].map(
    (share) => `${2 + 96 * (share ?? 0)}%`,
  );
  return (
    <svg width="100%" height={22} display="block" role="img" aria-label={interval(estimate)}>
      <title>{interval(estimate)}</title>
      <line x1="2%" x2="98%" y1={11} y2={11} stroke="var(--mantine-color-default-border)" />
      <line x1={at} x2={at} y2={22} stroke="var(--mantine-color-dimmed)" strokeDasharray="2 2" />
      <line
        x1={low}
        x2={high}
        y1={11}
        y2={11}
        stroke="var(--mantine-color-anchor)"
        strokeOpacity={0.35}
        strokeWidth={8}
      />
      <circle cx={x} cy={11} r={4} fill="var(--mantine-color-anchor)" />
    </svg>
  );
}

interface Props {
  entries: Entry[];
  chosen: Entry;
  onChoose: (entry: Entry) => void;
  comparing: Comparing;
}

export function Standings({ entries, chosen, onChoose, comparing: { run, busy } }: Props) {
  return (
    <Table highlightOnHover fz="sm" verticalSpacing={3} aria-label="Models">
      <Table.Thead>
        <Table.Tr>
          <Table.Th>Model</Table.Th>
          <Table.Th ta="right">Accuracy</Table.Th>
          <Table.Th visibleFrom="sm" w="30%">
            95% interval
          </Table.Th>
          {Object.values(FIGURES).map((heading, index) => (
            <Table.Th key={heading} ta="right" visibleFrom={index ? "sm" : undefined}>
              {heading}
            </Table.Th>
          ))}
          <Table.Td w={32} />
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {entries.map((entry) => (
          <Table.Tr
            key={entry.model}
            bg={entry === chosen ? "light-dark(#f0f3ff, #1f2538)" : undefined}
            onClick={() => onChoose(entry)}
          >
            <Table.Td>
              <UnstyledButton fz="sm" fw={entry === chosen ? 600 : 400} aria-pressed={entry === chosen}>
                {entry.name}
              </UnstyledButton>
              {entry.quality.confusion.labels.includes("not fear") && (
                <Text size="xs" c="dimmed">
                  It only separates fear from everything else, which is an easier task.
                </Text>
              )}
            </Table.Td>
            <Table.Td ta="right">{finePercent(entry.quality.accuracy.value)}</Table.Td>
            <Table.Td visibleFrom="sm">
              <Range estimate={entry.quality.accuracy} mark={entries[0].quality.accuracy.value} />
            </Table.Td>
            {(Object.keys(FIGURES) as (keyof typeof FIGURES)[]).map((figure, index) => (
              <Table.Td
                key={figure}
                ta="right"
                visibleFrom={index ? "sm" : undefined}
                title={interval(entry.quality[figure])}
              >
                {finePercent(entry.quality[figure].value)}
              </Table.Td>
            ))}
            <Table.Td p={0}>
              {entry.model && (
                <IconButton
                  icon={X}
                  size="sm"
                  label={`Remove ${entry.name}`}
                  disabled={busy}
                  onClick={() => run({ without: entry })}
                />
              )}
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
