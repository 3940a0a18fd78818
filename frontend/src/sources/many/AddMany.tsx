import { Button, Modal, Tabs } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { ListPlus } from "lucide-react";
import { useState } from "react";
import { Preview } from "./Preview";
import type { Proposal } from "./queries";
import { RecorderForm } from "./RecorderForm";
import { TableForm } from "./TableForm";

function Steps({ onAdded }: { onAdded: () => void }) {
  const [cameras, setCameras] = useState<Proposal[]>();
  return (
    <>
      {/* Only hidden, so that going back finds the forms as they were. */}
      <Tabs defaultValue="recorder" display={cameras && "none"}>
        <Tabs.List mb="sm">
          <Tabs.Tab value="recorder">From a recorder</Tabs.Tab>
          <Tabs.Tab value="table">From a table</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="recorder">
          <RecorderForm onPreview={setCameras} />
        </Tabs.Panel>
        <Tabs.Panel value="table">
          <TableForm onPreview={setCameras} />
        </Tabs.Panel>
      </Tabs>
      {cameras && <Preview cameras={cameras} onBack={() => setCameras(undefined)} onAdded={onAdded} />}
    </>
  );
}

export function AddMany() {
  const [adding, dialog] = useDisclosure();
  return (
    <>
      <Button size="xs" variant="default" leftSection={<ListPlus />} onClick={dialog.open}>
        Add many
      </Button>
      <Modal opened={adding} onClose={dialog.close} title="Add many cameras" size="lg" closeOnClickOutside={false}>
        <Steps onAdded={dialog.close} />
      </Modal>
    </>
  );
}
