import { Table } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { elapsed } from "@/time/format";
import { Panel } from "@/ui/Panel";
import { workOf } from "./lanes";

const COLUMNS = ["Workers", "Running", "Waiting", "Longest wait"];

export function QueuePanel({ lanes }: { lanes: Schemas["QueueLane"][] }) {
  return (
    <Panel title="Jobs" about="Each kind of job has its own workers, so a long job does not hold up the others.">
      <Table horizontalSpacing={4}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Work</Table.Th>
            {COLUMNS.map((column) => (
              <Table.Th key={column} ta="right">
                {column}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {lanes.map(({ lane, workers, running, waiting, longest_wait }) => (
            <Table.Tr key={lane}>
              <Table.Td>{workOf(lane)}</Table.Td>
              {[workers, running, waiting, waiting ? elapsed(longest_wait) : "–"].map((figure, column) => (
                <Table.Td key={COLUMNS[column]} ta="right">
                  {figure.toLocaleString()}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Panel>
  );
}
