import { Group, Loader, Text } from "@mantine/core";
import { Ban, Check, CircleAlert, Clock, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Recording } from "@/api/types";
import { count, percent } from "@/ui/words";
import { withoutAlerts } from "./withoutAlerts";

function describe({
  status,
  progress,
  alerts,
  open_alerts,
  coverage,
}: Recording): [icon: ReactNode, text: string, urgent?: boolean, brief?: string] {
  switch (status) {
    case "queued":
      return [<Clock />, "Queued"];
    case "running":
      return [<Loader size={14} color="gray" />, progress ? `Analysing ${percent(progress)}` : "Analysing"];
    case "failed":
      return [<CircleAlert />, "Failed", true];
    case "cancelled":
      return [<Ban />, "Cancelled"];
    case "done": {
      if (open_alerts) return [<TriangleAlert />, count(open_alerts, "open alert"), true];
      if (alerts) return [<Check />, `${count(alerts, "alert")} reviewed`];
      const { icon: Icon, title, brief } = withoutAlerts(coverage);
      return [<Icon />, title, false, brief];
    }
  }
}

/** Where a recording's analysis stands and, once it is done, its review. */
export function Status({ recording }: { recording: Recording }) {
  const [icon, text, urgent, brief] = describe(recording);
  return (
    <Group
      gap={6}
      wrap="nowrap"
      fz="sm"
      fw={urgent ? 500 : 400}
      c={urgent ? "var(--mien-alert)" : "dimmed"}
      data-status={recording.status}
      style={{ whiteSpace: "nowrap" }}
    >
      {icon}
      <div>
        {text}
        {brief && (
          <Text size="xs" mt={-2}>
            {brief}
          </Text>
        )}
      </div>
    </Group>
  );
}
