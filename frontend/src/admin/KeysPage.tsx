import { Button, Code, NativeSelect, Paper, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { modals } from "@mantine/modals";
import { Copy, KeyRound, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { API } from "@/api/client";
import type { Schemas } from "@/api/types";
import { dayAndTime } from "@/time/format";
import { confirmDeletion, offerToCopy } from "@/ui/dialogs";
import { Form, type Saving } from "@/ui/Form";
import { MoreRows } from "@/ui/MoreRows";
import { Page } from "@/ui/Page";
import rows from "@/ui/Rows.module.css";
import { Empty, Loaded } from "@/ui/states";
import { count } from "@/ui/words";
import { HolderRow } from "./HolderRow";
import { type Key, useAddKey, useChangeKey, useKeys, useRevokeKey } from "./queries";
import { RightsFields, rightsOf, settled } from "./RightsFields";

const DAY = 24 * 3600 * 1000;
const TERMS = [
  ...[1, 7, 30, 90, 365].map((days) => ({ value: String(days), label: `In ${count(days, "day")}` })),
  { value: "never", label: "Never" },
];

const expiryAfter = (term: string) => (term === "never" ? null : new Date(Date.now() + +term * DAY).toISOString());
const hasExpired = ({ expires_at }: Key) => !!expires_at && Date.parse(expires_at) < Date.now();

interface KeyFormProps {
  present?: Key;
  saving: Saving;
  onSubmit: (form: Schemas["KeyRequest"]) => void;
}

function KeyForm({ present, saving, onSubmit }: KeyFormProps) {
  const [name, setName] = useState(present?.name ?? "");
  const [rights, setRights] = useState(rightsOf(present));
  const [term, setTerm] = useState(present ? (present.expires_at ? "as set" : "never") : "90");
  const asSet = present?.expires_at ? [{ value: "as set", label: dayAndTime(present.expires_at) }] : [];
  const submit = () =>
    onSubmit({ name, ...settled(rights), expires_at: term === "as set" ? undefined : expiryAfter(term) });
  return (
    <Form action={present ? "Save" : "Make the key"} saving={saving} onSubmit={submit}>
      <TextInput
        label="Name"
        description="Name the program that will use the key. The audit log shows this name."
        placeholder="Recorder in the lobby"
        data-autofocus
        required
        maxLength={140}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <NativeSelect
        label="Expires"
        data={[...asSet, ...TERMS]}
        value={term}
        onChange={({ target }) => setTerm(target.value)}
      />
      <RightsFields rights={rights} onChange={setRights} />
    </Form>
  );
}

function Secret({ secret }: { secret: string }) {
  return (
    <Stack gap="sm">
      <Text size="sm">Copy it now. Mien cannot show it again.</Text>
      <Textarea
        aria-label="The key"
        readOnly
        autosize
        data-autofocus
        value={secret}
        styles={{ input: { fontFamily: "monospace", fontSize: 12, wordBreak: "break-all" } }}
        onFocus={({ target }) => target.select()}
      />
      <Code block fz={11} style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
        curl -H "Authorization: Bearer $KEY" {location.origin + API}/recordings/
      </Code>
      <Button leftSection={<Copy />} onClick={() => offerToCopy("The key", secret)}>
        Copy the key
      </Button>
    </Stack>
  );
}

function NewKey() {
  const add = useAddKey();
  function onSuccess({ name, secret }: Schemas["NewKey"]) {
    modals.closeAll();
    modals.open({ title: `The key “${name}”`, closeOnClickOutside: false, children: <Secret secret={secret} /> });
  }
  return <KeyForm saving={add} onSubmit={(form) => add.mutate(form, { onSuccess })} />;
}

function KeyEditor({ present }: { present: Key }) {
  const change = useChangeKey(present.id);
  const onSuccess = () => modals.closeAll();
  return <KeyForm present={present} saving={change} onSubmit={(form) => change.mutate(form, { onSuccess })} />;
}

function KeyRow({ present }: { present: Key }) {
  const { id, name, expires_at, last_used_at, made_by } = present;
  const revocation = useRevokeKey(id);
  const expired = hasExpired(present);
  const edit = () => modals.open({ title: "Change the key", children: <KeyEditor present={present} /> });
  const revoke = () =>
    confirmDeletion(`Delete “${name}”?`, "Programs that use this key will stop working.", revocation.mutate);
  const remarks = [
    last_used_at ? `Used ${dayAndTime(last_used_at)}` : "Never used",
    expires_at ? `${expired ? "expired" : "expires"} ${dayAndTime(expires_at)}` : "never expires",
    ...(made_by ? [`made by ${made_by}`] : []),
  ];
  return (
    <HolderRow
      name={name}
      mark={expired && "Expired"}
      rights={present}
      remark={remarks.join(" · ")}
      onOpen={edit}
      actions={[
        { label: "Change", icon: Pencil, run: edit },
        { label: "Delete", icon: Trash2, run: revoke },
      ]}
    />
  );
}

export default function KeysPage() {
  const list = useKeys();
  const add = () => modals.open({ title: "Make a key", children: <NewKey /> });
  const addButton = (
    <Button size="xs" variant="default" leftSection={<Plus />} onClick={add}>
      Make a key
    </Button>
  );
  return (
    <Page title="Keys" about="API keys let other programs use Mien" actions={addButton}>
      <Paper withBorder style={{ overflow: "hidden" }}>
        <Loaded query={list}>
          {(keys) =>
            keys.length ? (
              <ul className={rows.rows} aria-label="Keys">
                {keys.map((key) => (
                  <KeyRow key={key.id} present={key} />
                ))}
              </ul>
            ) : (
              <Empty icon={KeyRound} title="No keys yet">
                Make one for each program that sends clips or reads results, with no more rights than it needs.
              </Empty>
            )
          }
        </Loaded>
        <MoreRows list={list} />
      </Paper>
    </Page>
  );
}
