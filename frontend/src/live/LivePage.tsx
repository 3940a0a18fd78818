import { Box, Button, Modal, Paper } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { MonitorPlay, Square, Webcam as WebcamIcon } from "lucide-react";
import { useRole } from "@/account/session";
import type { Source } from "@/api/types";
import { AddSource } from "@/sources/AddSource";
import { GroupFilter } from "@/sources/GroupFilter";
import { AddMany } from "@/sources/many/AddMany";
import { useSources } from "@/sources/queries";
import { IconButton } from "@/ui/IconButton";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { useAddress } from "@/ui/useAddress";
import { Wall } from "./Wall";
import { Webcam } from "./Webcam";

function NoCameras({ group }: { group?: string }) {
  const isAdmin = useRole()("admin");
  return (
    <Paper withBorder>
      {group ? (
        <Empty icon={MonitorPlay} title="This group has no cameras" />
      ) : (
        <Empty icon={MonitorPlay} title="No cameras yet">
          {isAdmin ? "Add a camera by its RTSP or MJPEG address" : "An administrator can add cameras"}. To try Mien now,
          use your webcam. Nothing from it is kept.
        </Empty>
      )}
    </Paper>
  );
}

export default function LivePage() {
  const [webcam, { toggle }] = useDisclosure();
  const [{ group }] = useAddress();
  const query = useSources();
  const cameras = query.data?.filter(({ camera }) => camera) ?? [];
  const shown = cameras.filter((source) => !group || source.group === group);
  const isAdmin = useRole()("admin");

  const actions = (
    <>
      <GroupFilter />
      {isAdmin && <AddSource label="Add a camera" camera />}
      {isAdmin && (
        <Box visibleFrom={cameras.length ? "xs" : undefined}>
          <AddMany />
        </Box>
      )}
      {cameras.length ? (
        <IconButton icon={WebcamIcon} label="Use my webcam" size={30} onClick={toggle} />
      ) : (
        <Button size="xs" leftSection={webcam ? <Square /> : <WebcamIcon />} onClick={toggle}>
          {webcam ? "Stop my webcam" : "Use my webcam"}
        </Button>
      )}
    </>
  );

  const content = (sources: Source[]) =>
    webcam && !cameras.length ? (
      <Box w="100%" maw={860} mx="auto">
        <Webcam sources={sources} />
      </Box>
    ) : (
      <>
        {shown.length ? <Wall cameras={shown} group={group} /> : <NoCameras group={group} />}
        <Modal opened={webcam} onClose={toggle} title="Webcam" size={760}>
          <Webcam sources={sources} />
        </Modal>
      </>
    );

  return (
    <Page title="Live" about="Only the video around an alert is kept" actions={actions} width={Number.MAX_SAFE_INTEGER}>
      <Loaded query={query}>{content}</Loaded>
    </Page>
  );
}
