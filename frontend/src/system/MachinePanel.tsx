import { Progress, Table, Text } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { Panel } from "@/ui/Panel";
import { count, fileSize } from "@/ui/words";
import { workOf } from "./lanes";

const NEARLY_FULL = 90;

function stateOf({ role, up, jobs }: Schemas["Process"]) {
  if (!up) return "Down";
  if (role === "web" || role === "housekeeping") return "Up";
  return jobs ? count(jobs, "job") : "Idle";
}

export function MachinePanel({ machine }: { machine: Schemas["Machine"] }) {
  const { name, silent, cores, load, disk_free, disk_total, processes } = machine;
  const used = Math.round(100 * (1 - disk_free / disk_total));
  return (
    <Panel
      title={`Machine ${name}`}
      about={silent ? "It has stopped reporting." : `${count(cores, "core")} · load ${load.toFixed(1)}`}
    >
      <Text size="sm" mb={4}>
        Disk: {fileSize(disk_free)} free of {fileSize(disk_total)}
      </Text>
      <Progress value={used} color={used >= NEARLY_FULL ? "var(--mien-alert)" : undefined} aria-label="Disk in use" />
      <Table mt="xs">
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Process</Table.Th>
            <Table.Th>State</Table.Th>
            <Table.Th ta="right">Restarts</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {processes.map((process) => (
            <Table.Tr key={process.name}>
              <Table.Td>{workOf(process.role)}</Table.Td>
              <Table.Td c={process.up ? undefined : "var(--mien-alert)"}>{stateOf(process)}</Table.Td>
              <Table.Td ta="right">{process.restarts}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Panel>
  );
}
