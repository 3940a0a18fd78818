import { Anchor, Box, Group, NativeSelect, Paper, Text, Title } from "@mantine/core";
import { BellOff, Check, CircleX, Clock, type LucideIcon, Send } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { withQuery } from "@/api/client";
import { dayAndTime } from "@/time/format";
import { IconButton } from "@/ui/IconButton";
import { MoreRows } from "@/ui/MoreRows";
import rows from "@/ui/Rows.module.css";
import { Loaded } from "@/ui/states";
import { capitalised, count, dotted } from "@/ui/words";
import { type Delivery, type Target, useDeliveries, useResend } from "./queries";

const STATUSES: Record<Delivery["status"], [string, LucideIcon]> = {
  delivered: ["Delivered", Check],
  waiting: ["Waiting", Clock],
  failed: ["Failed", CircleX],
  held: ["Kept quiet", BellOff],
};

function DeliveryRow({ delivery, target }: { delivery: Delivery; target?: Target }) {
  const { status, tries, recording, flag, sentence } = delivery;
  const resend = useResend(delivery.id);
  const [label, Icon] = STATUSES[status];
  const error = delivery.attempts.at(-1)?.error;
  const event = recording && delivery.type !== "flag.raised" && capitalised(delivery.type.replace("flag.", ""));
  const facts = [
    event,
    dayAndTime(delivery.delivered_at ?? delivery.created_at),
    delivery.source_name,
    target && `to ${target.name}`,
  ];
  const next = target?.enabled
    ? `Next try: ${dayAndTime(delivery.due_at)}.`
    : "It will be sent when its target is switched on.";
  return (
    <Group component="li" className={rows.row} px="sm" py="xs" gap="xs" wrap="nowrap" align="flex-start">
      <Group gap={6} w={96} flex="none" fz="sm" fw={500} wrap="nowrap" c={error ? "var(--mien-alert)" : undefined}>
        <Icon /> {label}
      </Group>
      <Box flex={1} miw={0} style={{ overflowWrap: "anywhere" }}>
        <Text size="sm">
          {recording ? (
            <Anchor component={Link} to={withQuery(`/recordings/${recording}`, { flag })} inherit>
              {sentence}
            </Anchor>
          ) : (
            sentence
          )}
        </Text>
        <Text size="xs" c="dimmed" title={delivery.message_id}>
          {dotted([...facts, tries > 1 && count(tries, "try", "tries")])}
        </Text>
        {error && (
          <Text size="xs">
            {error} {status === "waiting" && next}
          </Text>
        )}
      </Box>
      <IconButton
        icon={Send}
        label={status === "delivered" ? "Send again" : "Send now"}
        loading={resend.isPending}
        onClick={() => resend.mutate()}
      />
    </Group>
  );
}

export function DeliveryLog({ targets }: { targets: Target[] }) {
  const [chosen, choose] = useState("");
  const [status, setStatus] = useState<Delivery["status"]>();
  const webhook = targets.find(({ id }) => String(id) === chosen)?.id;
  const list = useDeliveries({ webhook, status });
  return (
    <section aria-label="Delivery log">
      <Group gap="xs" my="xs">
        <Title order={2} mr="auto">
          Delivery log
        </Title>
        <Group gap="xs" wrap="nowrap">
          <NativeSelect
            size="xs"
            maw={200}
            aria-label="Target"
            data={[
              { value: "", label: "All targets" },
              ...targets.map(({ id, name }) => ({ value: String(id), label: name })),
            ]}
            value={webhook ?? ""}
            onChange={(event) => choose(event.target.value)}
          />
          <NativeSelect
            size="xs"
            aria-label="Outcome"
            data={[
              { value: "", label: "Any outcome" },
              ...Object.entries(STATUSES).map(([value, [label]]) => ({ value, label })),
            ]}
            value={status ?? ""}
            onChange={(event) => setStatus((event.target.value as Delivery["status"]) || undefined)}
          />
        </Group>
      </Group>
      <Paper withBorder style={{ overflow: "hidden" }}>
        <Loaded query={list}>
          {(deliveries) =>
            deliveries.length ? (
              <ul className={rows.rows}>
                {deliveries.map((delivery) => (
                  <DeliveryRow
                    key={delivery.id}
                    delivery={delivery}
                    target={targets.find(({ id }) => id === delivery.webhook)}
                  />
                ))}
              </ul>
            ) : (
              <Text size="sm" c="dimmed" ta="center" p="lg">
                {webhook || status ? "No message matches." : "Nothing has been sent yet."}
              </Text>
            )
          }
        </Loaded>
        <MoreRows list={list} />
      </Paper>
    </section>
  );
}
