import { Group, Paper, SimpleGrid, Stack } from "@mantine/core";
import { CircleCheck, TriangleAlert } from "lucide-react";
import type { Schemas } from "@/api/types";
import { total } from "@/ui/numbers";
import { Page } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { count, fileSize } from "@/ui/words";
import { CamerasPanel } from "./CamerasPanel";
import { MachinePanel } from "./MachinePanel";
import { useSystem } from "./queries";
import { QueuePanel } from "./QueuePanel";

function summary({ version, database, services, recordings, footage_bytes }: Schemas["System"]) {
  const parts = [database, "redis" in services && "Redis", "bucket" in services && "S3"].filter(Boolean);
  return `Mien ${version} on ${parts.join(", ")} · ${count(total(recordings), "recording")} · ${fileSize(footage_bytes)} of footage`;
}

function Problems({ problems }: { problems: string[] }) {
  return (
    <Paper withBorder p="sm" role="status" fz="sm">
      {problems.map((problem) => (
        <Group key={problem} gap={6} wrap="nowrap" fw={500} c="var(--mien-alert)">
          <TriangleAlert /> {problem}
        </Group>
      ))}
      {problems.length === 0 && (
        <Group gap={6} wrap="nowrap">
          <CircleCheck /> Everything is running.
        </Group>
      )}
    </Paper>
  );
}

export default function SystemPage() {
  const query = useSystem();
  return (
    <Page title="System" about={query.data && summary(query.data)}>
      <Loaded query={query}>
        {({ problems, lanes, cameras, machines }) => (
          <>
            <Problems problems={query.error ? [`These figures are out of date. ${query.error.message}`] : problems} />
            <SimpleGrid cols={{ base: 1, md: 2 }} spacing="sm">
              <Stack gap="sm">
                <QueuePanel lanes={lanes} />
                <CamerasPanel cameras={cameras} />
              </Stack>
              <Stack gap="sm">
                {machines.map((machine) => (
                  <MachinePanel key={machine.name} machine={machine} />
                ))}
              </Stack>
            </SimpleGrid>
          </>
        )}
      </Loaded>
    </Page>
  );
}
