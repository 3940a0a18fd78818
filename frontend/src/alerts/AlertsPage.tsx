import { Button, Modal, Paper } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { BellRing, BookOpen, Plus } from "lucide-react";
import { useState } from "react";
import { API } from "@/api/client";
import { Page } from "@/ui/Page";
import rows from "@/ui/Rows.module.css";
import { Empty, Loaded } from "@/ui/states";
import { AlarmMenu } from "./AlarmMenu";
import { DeliveryLog } from "./DeliveryLog";
import { type Target, usePolling, useTargets } from "./queries";
import { TargetForm } from "./TargetForm";
import { TargetRow } from "./TargetRow";

export default function AlertsPage() {
  const [opened, dialog] = useDisclosure();
  const [edited, setEdited] = useState<Target>();
  usePolling();

  function edit(target?: Target) {
    setEdited(target);
    dialog.open();
  }

  const actions = (
    <>
      <AlarmMenu />
      <Button
        size="xs"
        variant="default"
        leftSection={<BookOpen />}
        component="a"
        href={`${API}/docs/`}
        target="_blank"
      >
        API docs
      </Button>
      <Button size="xs" variant="default" leftSection={<Plus />} onClick={() => edit()}>
        Add a target
      </Button>
    </>
  );
  return (
    <Page title="Alerts" about="Where alerts are sent, and whether they arrived" actions={actions}>
      <Loaded query={useTargets()}>
        {(targets) => (
          <>
            <Paper withBorder style={{ overflow: "hidden" }}>
              {targets.length ? (
                <ul className={rows.rows} aria-label="Targets">
                  {targets.map((target) => (
                    <TargetRow key={target.id} target={target} onEdit={() => edit(target)} />
                  ))}
                </ul>
              ) : (
                <Empty icon={BellRing} title="Alerts are not sent anywhere yet">
                  Alerts show only in open Mien pages. To send them out, add a webhook, an MQTT broker, an e-mail
                  address or a chat.
                </Empty>
              )}
            </Paper>
            {targets.length > 0 && <DeliveryLog targets={targets} />}
          </>
        )}
      </Loaded>
      <Modal opened={opened} onClose={dialog.close} size="lg" title={edited ? `Edit ${edited.name}` : "Add a target"}>
        <TargetForm key={edited?.id} target={edited} onDone={dialog.close} />
      </Modal>
    </Page>
  );
}
