import { Box, Button, Group, Switch, Text, ThemeIcon } from "@mantine/core";
import { Check, Copy, MessageSquare, RadioTower, RefreshCw, Trash2, TriangleAlert, Webhook } from "lucide-react";
import { useSources } from "@/sources/queries";
import { ActionMenu } from "@/ui/ActionMenu";
import { askFirst, confirmDeletion, offerToCopy } from "@/ui/dialogs";
import rows from "@/ui/Rows.module.css";
import { count } from "@/ui/words";
import { type Delivery, type Target, useDeleteTarget, useNewSecret, useSaveTarget, useTrial } from "./queries";
import { describeRule } from "./rules";

const ICONS = { webhook: <Webhook />, mqtt: <RadioTower />, apprise: <MessageSquare /> };

function Health({ target, latestTrial }: { target: Target; latestTrial?: Delivery }) {
  const { waiting, last_status, url_changed_at, enabled, connection_error } = target;
  const isOutdated = url_changed_at && latestTrial && Date.parse(latestTrial.created_at) < Date.parse(url_changed_at);
  const trial = isOutdated ? undefined : latestTrial;
  const trouble =
    trial?.attempts[0].error ??
    (enabled && connection_error ? connection_error : null) ??
    (last_status === "waiting" ? `Not getting through; ${count(waiting, "message")} to be tried again.` : null) ??
    (last_status === "failed" && !trial ? "The last message failed." : null);
  return (
    <div role="status">
      {(trouble || trial) && (
        <Group gap={6} mt={4} fz="xs" fw={500} c={trouble ? "var(--mien-alert)" : undefined} wrap="nowrap">
          {trouble ? <TriangleAlert /> : <Check />} {trouble ?? "The test message was delivered."}
        </Group>
      )}
    </div>
  );
}

function MoreMenu({ target: { id, name, kind, secret, waiting } }: { target: Target }) {
  const remove = useDeleteTarget(id);
  const renew = useNewSecret(id);
  const loss = `Its rules and its delivery log are deleted too${waiting ? `, and ${count(waiting, "message")} will never be sent` : ""}.`;
  const replace = () => renew.mutate(undefined, { onSuccess: ({ secret }) => offerToCopy("The new secret", secret) });
  const askToReplace = () =>
    askFirst(
      "Replace the signing secret?",
      "The receiver will refuse messages until it has the new one. Mien keeps trying to send them.",
      "Replace",
      replace,
    );
  const ofWebhook = [
    { label: "Copy the signing secret", icon: Copy, run: () => offerToCopy("The signing secret", secret) },
    { label: "Replace the signing secret", icon: RefreshCw, run: askToReplace },
  ];
  const deletion = {
    label: "Delete",
    icon: Trash2,
    run: () => confirmDeletion(`Delete ${name}?`, loss, remove.mutate),
  };
  return <ActionMenu label={`More for ${name}`} actions={[...(kind === "webhook" ? ofWebhook : []), deletion]} />;
}

export function TargetRow({ target, onEdit }: { target: Target; onEdit: () => void }) {
  const sources = useSources().data ?? [];
  const trial = useTrial(target.id);
  const save = useSaveTarget(target.id);
  return (
    <Group component="li" className={rows.row} p="sm" gap="sm" align="flex-start">
      <Group flex="1 1 320px" miw={0} gap="sm" wrap="nowrap" align="flex-start">
        <ThemeIcon variant="default" size={36} c="dimmed">
          {ICONS[target.kind]}
        </ThemeIcon>
        <Box miw={0}>
          <Text fw={500} truncate>
            {target.name}
          </Text>
          <Text size="xs" c="dimmed" truncate>
            {target.url}
          </Text>
          {target.rules.map((rule, index) => (
            <Text key={index} size="xs" mt={2}>
              {describeRule(rule, sources)}
            </Text>
          ))}
          <Health target={target} latestTrial={trial.data} />
        </Box>
      </Group>
      <Group gap="xs" ml="auto" wrap="nowrap">
        <Switch
          size="xs"
          label="On"
          checked={target.enabled}
          onChange={(event) => save.mutate({ enabled: event.target.checked })}
        />
        <Button size="xs" variant="default" loading={trial.isPending} onClick={() => trial.mutate()}>
          Send a test
        </Button>
        <Button size="xs" variant="default" onClick={onEdit}>
          Edit
        </Button>
        <MoreMenu target={target} />
      </Group>
    </Group>
  );
}
