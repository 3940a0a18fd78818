import { Button, FileButton, Group, Modal, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { downloadZip } from "client-zip";
import { FileArchive, Film, FolderOpen, Pencil } from "lucide-react";
import { useRef, useState } from "react";
import { api, dataOf } from "@/api/client";
import type { Recording } from "@/api/types";
import { sum } from "@/ui/numbers";
import { useStart, withFile } from "../queries";
import { RecordingSelect } from "../RecordingSelect";
import { useScope } from "../scope";
import { useCollectSpan } from "./queries";

const MOST_BYTES = 2e9;
const WHOLE_FOLDER = { webkitdirectory: "" } as object;
const BUTTON = { size: "xs", variant: "default" };

async function zipOf(chosen: File | File[]): Promise<Blob> {
  if (sum([chosen].flat().map(({ size }) => size)) > MOST_BYTES)
    throw new Error("That is more than 2 GB; import it in several parts.");
  if (chosen instanceof File) return chosen;
  return downloadZip(chosen.map((input) => ({ input, name: input.webkitRelativePath }))).blob();
}

function FromRecording({ onStarted }: { onStarted: () => void }) {
  const [recording, setRecording] = useState<Recording>();
  const collect = useCollectSpan();
  return (
    <Stack gap="sm">
      <Text size="sm" c="dimmed">
        Mien adds up to 300 of its faces for you to label. To add only one person, click their face on the recording's
        page and press “Use as examples”.
      </Text>
      <RecordingSelect value={recording} onChange={setRecording} />
      <Button
        disabled={!recording}
        loading={collect.isPending}
        onClick={() => recording && collect.mutate({ recording: recording.id }, { onSuccess: onStarted })}
      >
        Collect faces
      </Button>
    </Stack>
  );
}

export function AddExamples() {
  const source = useScope();
  const [opened, dialog] = useDisclosure();
  const [resetZip, resetFolder] = [useRef<() => void>(null), useRef<() => void>(null)];
  const corrections = useStart(() => dataOf(api.POST("/api/v1/lab/corrections/", { body: { source } })));
  const upload = useStart(async (chosen: File | File[]) =>
    dataOf(api.POST("/api/v1/lab/imports/", withFile(await zipOf(chosen), source))),
  );

  function take(chosen: File | File[] | null) {
    if (chosen) upload.mutate(chosen);
    resetZip.current?.();
    resetFolder.current?.();
  }

  const importing = {
    ...BUTTON,
    loading: upload.isPending,
    disabled: !source,
    title: source ? undefined : "Choose one source to import into.",
  };
  return (
    <Group gap={6}>
      <FileButton resetRef={resetZip} accept=".zip,application/zip" onChange={take}>
        {(props) => (
          <Button {...props} {...importing} leftSection={<FileArchive />}>
            Import a zip
          </Button>
        )}
      </FileButton>
      <FileButton resetRef={resetFolder} multiple inputProps={WHOLE_FOLDER} onChange={take}>
        {(props) => (
          <Button {...props} {...importing} leftSection={<FolderOpen />}>
            Import a folder
          </Button>
        )}
      </FileButton>
      <Button {...BUTTON} leftSection={<Film />} onClick={dialog.open}>
        From a recording
      </Button>
      <Button {...BUTTON} leftSection={<Pencil />} loading={corrections.isPending} onClick={() => corrections.mutate()}>
        From corrections
      </Button>
      <Modal opened={opened} onClose={dialog.close} title="Collect faces from a recording">
        <FromRecording onStarted={dialog.close} />
      </Modal>
    </Group>
  );
}
