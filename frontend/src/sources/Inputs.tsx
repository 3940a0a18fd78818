import { Button, Group, Modal, Stack, Text, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { type FormEvent, type ReactNode, useState } from "react";
import { useRole } from "@/account/session";
import { complaintOf } from "@/api/client";
import type { Source } from "@/api/types";
import { Health, troubleOf } from "@/live/Health";
import { Panel } from "@/ui/Panel";
import { AddressInput } from "./AddressInput";
import { useChangeSource } from "./queries";

interface FormProps {
  source: Source;
  field: "stream_url" | "watched_folder";
  onDone: () => void;
}

function InputForm({ source, field, onDone }: FormProps) {
  const [value, setValue] = useState(source[field]);
  const change = useChangeSource(source.id);
  const error = complaintOf(change.error);
  const save = (value: string) => change.mutate({ [field]: value }, { onSuccess: onDone });
  function submit(event: FormEvent) {
    event.preventDefault();
    save(value);
  }
  return (
    <Stack component="form" onSubmit={submit}>
      {field === "stream_url" ? (
        <AddressInput value={value} onChange={setValue} error={error} source={source.id} />
      ) : (
        <TextInput
          label="Folder on the server"
          description="Mien copies existing and new files once they are fully written. It never changes or deletes the originals."
          placeholder="/srv/recorder/north-gate"
          data-autofocus
          value={value}
          error={error}
          onChange={(event) => setValue(event.target.value)}
        />
      )}
      <Group grow>
        {source[field] && (
          <Button variant="default" onClick={() => save("")}>
            Stop watching
          </Button>
        )}
        <Button type="submit" loading={change.isPending}>
          Watch
        </Button>
      </Group>
    </Stack>
  );
}

interface InputProps extends Omit<FormProps, "onDone"> {
  title: string;
  none: string;
  state?: ReactNode;
  trouble?: string;
}

function Input({ source, field, title, none, state, trouble }: InputProps) {
  const [editing, dialog] = useDisclosure();
  const verb = source[field] ? "Change" : "Set up";
  const actions = (
    <Group gap="sm">
      {state}
      {useRole()("admin") && (
        <Button
          size="compact-sm"
          variant="default"
          aria-label={`${verb} the ${title.toLowerCase()}`}
          onClick={dialog.open}
        >
          {verb}
        </Button>
      )}
    </Group>
  );
  return (
    <Panel title={title} actions={actions}>
      <Text size="sm" c={source[field] ? undefined : "dimmed"}>
        {source[field] || none}
      </Text>
      <Text size="sm" c="var(--mien-alert)" role="status">
        {trouble}
      </Text>
      <Modal opened={editing} onClose={dialog.close} title={title}>
        <InputForm source={source} field={field} onDone={dialog.close} />
      </Modal>
    </Panel>
  );
}

/** The ways in which footage comes to a source by itself. */
export function Inputs({ source }: { source: Source }) {
  const { camera, folder } = source;
  return (
    <>
      <Input
        source={source}
        field="stream_url"
        title="Camera"
        none="No live camera is connected."
        state={camera && <Health camera={camera} />}
        trouble={camera ? troubleOf(camera) : undefined}
      />
      <Input
        source={source}
        field="watched_folder"
        title="Watched folder"
        none="Mien can analyse the files that a recorder saves to a folder. No folder is set."
        trouble={folder?.error}
      />
    </>
  );
}
