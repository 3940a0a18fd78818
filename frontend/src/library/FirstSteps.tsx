import { Group } from "@mantine/core";
import { CloudUpload } from "lucide-react";
import { useRole } from "@/account/session";
import { SampleButton } from "@/sample/Sample";
import { Empty } from "@/ui/states";
import { UploadButton } from "@/uploads/UploadButton";

export function FirstSteps() {
  const actions = (
    <Group gap="xs" justify="center">
      <UploadButton>Choose files</UploadButton>
      <SampleButton />
    </Group>
  );
  return (
    <Empty icon={CloudUpload} title="No footage yet" action={actions}>
      {useRole()("reviewer")
        ? "Drop clips or photos anywhere on this page. Mien reads the faces in them, and shows you the moments when a group suddenly looked afraid, angry or distressed."
        : "Recordings appear here as soon as a reviewer uploads them."}
    </Empty>
  );
}
