import { Button, Modal } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Tag } from "lucide-react";
import { useState } from "react";
import type { Source } from "@/api/types";
import { Form } from "@/ui/Form";
import { GroupInput } from "./GroupInput";
import { useChangeSource } from "./queries";

function GroupForm({ source, onDone }: { source: Source; onDone: () => void }) {
  const [group, setGroup] = useState(source.group);
  const change = useChangeSource(source.id);
  return (
    <Form action="Save" saving={change} onSubmit={() => change.mutate({ group }, { onSuccess: onDone })}>
      <GroupInput value={group} onChange={setGroup} />
    </Form>
  );
}

export function SetGroup({ source }: { source: Source }) {
  const [editing, dialog] = useDisclosure();
  return (
    <>
      <Button size="xs" variant="default" leftSection={<Tag />} onClick={dialog.open}>
        Set group
      </Button>
      <Modal opened={editing} onClose={dialog.close} title="Put the source in a group">
        <GroupForm source={source} onDone={dialog.close} />
      </Modal>
    </>
  );
}
