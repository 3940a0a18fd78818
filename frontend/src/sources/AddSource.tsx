import { Button, Modal } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Plus } from "lucide-react";
import { useState } from "react";
import { complaintOf } from "@/api/client";
import type { Source } from "@/api/types";
import { ResponsibleUse } from "@/privacy/ResponsibleUse";
import { NameForm } from "@/ui/NameForm";
import { AddressInput } from "./AddressInput";
import { useAddSource } from "./queries";

function SourceForm({ onAdded }: { onAdded: (source: Source) => void }) {
  const [address, setAddress] = useState("");
  const add = useAddSource();
  const submit = (name: string) => add.mutate({ name, stream_url: address }, { onSuccess: onAdded });
  return (
    <NameForm placeholder="North gate" action="Add" pending={add.isPending} onSubmit={submit}>
      <AddressInput value={address} onChange={setAddress} error={complaintOf(add.error)} />
      <ResponsibleUse />
    </NameForm>
  );
}

export function AddSource({ label, onAdded }: { label: string; onAdded?: (source: Source) => void }) {
  const [adding, dialog] = useDisclosure();
  return (
    <>
      <Button size="xs" variant="default" leftSection={<Plus />} onClick={dialog.open}>
        {label}
      </Button>
      <Modal opened={adding} onClose={dialog.close} title={label}>
        <SourceForm
          onAdded={(source) => {
            dialog.close();
            onAdded?.(source);
          }}
        />
      </Modal>
    </>
  );
}
