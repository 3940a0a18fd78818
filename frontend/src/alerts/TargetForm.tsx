import { Button, Group, Input, Stack, TextInput } from "@mantine/core";
import { useListState } from "@mantine/hooks";
import { Plus } from "lucide-react";
import { useState } from "react";
import type { ApiError } from "@/api/client";
import { type Target, useSaveTarget } from "./queries";
import { RuleFields } from "./RuleFields";
import { faultIn, USUAL_RULE } from "./rules";

const ADDRESSES =
  "A webhook's https:// address, an MQTT broker's such as mqtt://user:password@broker.local, " +
  "or an Apprise address for e-mail or chat, such as " +
  "mailtos://user:password@mail.example.org?to=desk@example.org or tgram://BOT_TOKEN/CHAT_ID.";

/** Edits a target, or without one adds it. */
export function TargetForm({ target, onDone }: { target?: Target; onDone: () => void }) {
  const [name, setName] = useState(target?.name ?? "");
  const [url, setUrl] = useState(target?.url ?? "");
  const [rules, list] = useListState(target?.rules ?? [USUAL_RULE]);
  const save = useSaveTarget(target?.id, true);
  const addressError = (save.error as ApiError | null)?.fields.url?.[0];

  return (
    <Stack
      component="form"
      gap="sm"
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate({ name, url, rules }, { onSuccess: onDone });
      }}
    >
      <TextInput
        label="Address"
        description={target ? "Passwords are hidden. To change the address, enter all of it again." : ADDRESSES}
        required
        data-autofocus
        autoComplete="off"
        spellCheck={false}
        styles={{ description: { overflowWrap: "anywhere" } }}
        value={url}
        error={addressError}
        onChange={(event) => setUrl(event.target.value)}
      />
      <TextInput
        label="Name"
        placeholder="Control room"
        maxLength={200}
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      {rules.map((rule, index) => (
        <RuleFields
          key={index}
          title={index ? "And also send" : "Send"}
          rule={rule}
          onChange={(changed) => list.setItem(index, changed)}
          onRemove={rules.length > 1 ? () => list.remove(index) : undefined}
        />
      ))}
      {save.error && !addressError && <Input.Error role="alert">{save.error.message}</Input.Error>}
      <Group justify="space-between">
        <Button variant="default" leftSection={<Plus />} onClick={() => list.append(USUAL_RULE)}>
          Add a rule
        </Button>
        <Button type="submit" loading={save.isPending} disabled={rules.some(faultIn)}>
          {target ? "Save" : "Add"}
        </Button>
      </Group>
    </Stack>
  );
}
