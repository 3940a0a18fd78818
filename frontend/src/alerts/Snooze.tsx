import { Button, Group, Menu, Paper, Stack, Text } from "@mantine/core";
import { AlarmClock, BellOff } from "lucide-react";
import { useRole } from "@/account/session";
import { dayAndTime } from "@/time/format";
import { period } from "./rules";
import { useSetSnooze, useSnoozes } from "./snoozes";

const MINUTES = [15, 60, 240, 480, 1440];

/** Who snoozed a source and until when, with the button that begins or ends a snooze. */
export function Snooze({
  source,
  named,
  size = "xs",
}: {
  source: number;
  named?: boolean;
  size?: "xs" | "compact-xs";
}) {
  const snooze = useSnoozes().data?.find((snooze) => snooze.source === source);
  const { mutate, isPending } = useSetSnooze(source);
  const mayChange = useRole()("reviewer");
  if (snooze)
    return (
      <Group gap={6} wrap="nowrap" role="status">
        <BellOff style={{ flex: "none" }} />
        <Text size="xs" fw={500} style={{ overflowWrap: "anywhere" }}>
          {named ? `${snooze.source_name}: snoozed` : "Snoozed"} by {snooze.by} until {dayAndTime(snooze.until)}
        </Text>
        {mayChange && (
          <Button size="compact-xs" variant="default" flex="none" loading={isPending} onClick={() => mutate(null)}>
            End snooze
          </Button>
        )}
      </Group>
    );
  if (!mayChange) return null;
  return (
    <Menu width={230}>
      <Menu.Target>
        <Button size={size} variant="default" leftSection={<AlarmClock />} loading={isPending}>
          Snooze
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>
          Nobody gets a message or an alarm from this source. Its alerts still appear in the queue.
        </Menu.Label>
        {MINUTES.map((minutes) => (
          <Menu.Item key={minutes} onClick={() => mutate(minutes)}>
            For {period(minutes * 60)}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

export function SnoozedSources() {
  const snoozes = useSnoozes().data;
  if (!snoozes?.length) return null;
  return (
    <Paper component="section" aria-label="Snoozed sources" withBorder px="sm" py="xs">
      <Stack gap={6}>
        {snoozes.map(({ source }) => (
          <Snooze key={source} source={source} named />
        ))}
      </Stack>
    </Paper>
  );
}
