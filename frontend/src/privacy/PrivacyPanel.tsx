import { Button, Group, Input, NumberInput, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type FormEvent, useState } from "react";
import { useRole } from "@/account/session";
import { queryClient } from "@/api/cache";
import { api, byId, dataOf } from "@/api/client";
import type { Schemas } from "@/api/types";
import { confirmLosses } from "@/library/deletion";
import { Panel } from "@/ui/Panel";
import { Loaded } from "@/ui/states";
import { TextEditor } from "@/ui/TextEditor";
import { count } from "@/ui/words";
import { ResponsibleUse } from "./ResponsibleUse";

type Policy = Schemas["Policy"];

// Under "sources", so that it is fetched again whenever a source changes.
const keyOf = (source: number) => ["sources", source, "privacy"];

const periodOf = (days: number | null) =>
  days
    ? `Recordings are deleted after ${count(days, "day")}, unless they are on hold or have a confirmed flag.`
    : "Recordings are kept until someone deletes them.";

function PolicyForm({ source, policy }: { source: number; policy: Policy }) {
  const [typed, setTyped] = useState<number | string | null>(null);
  const days = typed === null ? policy.retention_days : typed === "" ? null : Number(typed);
  const save = useMutation({
    scope: { id: `privacy ${source}` },
    mutationFn: (body: Schemas["PatchedPolicyRequest"]) =>
      dataOf(api.PATCH("/api/v1/sources/{id}/privacy/", { ...byId(source), body })),
    onSuccess: (saved) => queryClient.setQueryData(keyOf(source), saved),
  });
  const preview = useMutation({
    mutationFn: (days: number) =>
      dataOf(api.GET("/api/v1/sources/{id}/expiry-preview/", { params: { path: { id: source }, query: { days } } })),
  });

  function setPeriod(event: FormEvent) {
    event.preventDefault();
    const apply = () => save.mutate({ retention_days: days }, { onSuccess: () => setTyped(null) });
    if (days === null) return apply();
    if (days === 0) return;
    preview.mutate(days, {
      onSuccess: (due) =>
        due.recordings
          ? confirmLosses(`Delete ${count(due.recordings, "recording")} older than ${count(days, "day")}?`, due, apply)
          : apply(),
    });
  }

  return (
    <Stack gap="xs">
      <TextEditor
        label="Purpose"
        placeholder="Why is this footage analysed?"
        maxLength={1000}
        value={policy.purpose}
        draft={`purpose of ${source}`}
        onSave={(purpose) => save.mutateAsync({ purpose })}
      />
      <Group component="form" onSubmit={setPeriod} gap="xs" align="end" wrap="nowrap">
        <NumberInput
          flex={1}
          label="Retention period, in days"
          placeholder="None"
          min={1}
          max={36500}
          allowDecimal={false}
          allowNegative={false}
          clampBehavior="none"
          hideControls
          value={typed ?? policy.retention_days ?? ""}
          onChange={setTyped}
          error={days === 0}
        />
        <Button type="submit" variant="default" disabled={days === policy.retention_days} loading={preview.isPending}>
          Set
        </Button>
      </Group>
      {days === 0 && (
        <Input.Error role="alert">The period must be at least 1 day. Leave it empty to keep recordings.</Input.Error>
      )}
    </Stack>
  );
}

/** A source's purpose and retention period, on its page. */
export function PrivacyPanel({ source }: { source: number }) {
  const editable = useRole()("admin");
  const query = useQuery({
    queryKey: keyOf(source),
    queryFn: () => dataOf(api.GET("/api/v1/sources/{id}/privacy/", byId(source))),
  });
  return (
    <Panel title="Purpose and retention">
      <Loaded query={query}>
        {(policy) => (
          <Stack gap="xs">
            {editable ? (
              <PolicyForm source={source} policy={policy} />
            ) : (
              <Text size="sm">{policy.purpose || "No purpose has been entered yet."}</Text>
            )}
            <Text size="sm" role="status">
              {periodOf(policy.retention_days)}
            </Text>
            <ResponsibleUse />
          </Stack>
        )}
      </Loaded>
    </Panel>
  );
}
