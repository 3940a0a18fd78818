import { Button, Modal, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Plus } from "lucide-react";
import { useState } from "react";
import { ApiError, complaintOf } from "@/api/client";
import type { Source } from "@/api/types";
import { ResponsibleUse } from "@/privacy/ResponsibleUse";
import { Form } from "@/ui/Form";
import { AddressInput } from "./AddressInput";
import { GroupInput } from "./GroupInput";
import { useAddSource } from "./queries";

interface Props {
  /** A camera must have an address; any other source may be a place for uploads. */
  camera?: boolean;
  onAdded?: (source: Source) => void;
}

function SourceForm({ camera, onAdded }: Props) {
  const [name, setName] = useState("");
  const [address, setAddress] = useState("");
  const [group, setGroup] = useState("");
  const [tried, setTried] = useState(false);
  const add = useAddSource();
  const lacksAddress = camera && !address.trim();
  const ofName = add.error instanceof ApiError ? add.error.fields.name?.join(" ") : undefined;
  const ofAddress = tried && lacksAddress ? "Enter the camera's address." : ofName ? "" : complaintOf(add.error);

  function submit() {
    setTried(true);
    if (!lacksAddress) add.mutate({ name, group, stream_url: address }, { onSuccess: (source) => onAdded?.(source) });
  }

  return (
    <Form action="Add" saving={{ isPending: add.isPending }} onSubmit={submit}>
      <TextInput
        label="Name"
        data-autofocus
        required
        maxLength={200}
        placeholder="North gate"
        value={name}
        error={ofName}
        onChange={({ target }) => setName(target.value)}
      />
      <GroupInput value={group} onChange={setGroup} />
      <AddressInput value={address} onChange={setAddress} error={ofAddress} />
      <ResponsibleUse />
    </Form>
  );
}

export function AddSource({ label, camera, onAdded }: Props & { label: string }) {
  const [adding, dialog] = useDisclosure();
  return (
    <>
      <Button size="xs" variant="default" leftSection={<Plus />} onClick={dialog.open}>
        {label}
      </Button>
      <Modal opened={adding} onClose={dialog.close} title={label}>
        <SourceForm
          camera={camera}
          onAdded={(source) => {
            dialog.close();
            onAdded?.(source);
          }}
        />
      </Modal>
    </>
  );
}
