import { Button, type ButtonProps, Group, Loader, Tooltip } from "@mantine/core";
import { FolderUp, Upload } from "lucide-react";
import { use } from "react";
import { sum } from "@/ui/numbers";
import { useStorePart } from "@/ui/store";
import { percent } from "@/ui/words";
import { ChooseFiles } from "./DropTarget";
import { isActive, type Upload as Job, uploads } from "./uploads";

function progressOf(all: Job[]): string | null {
  const active = all.filter(isActive);
  const total = (field: "sent" | "size") => sum(active.map((upload) => upload[field]));
  return active.length ? percent(total("sent") / (total("size") || 1)) : null;
}

export function UploadButton({ children = "Upload", ...props }: ButtonProps) {
  const choose = use(ChooseFiles);
  const progress = useStorePart(uploads, progressOf);
  if (!choose) return null;
  return (
    <Group gap={2} wrap="nowrap">
      <Button
        onClick={choose.files}
        leftSection={progress ? <Loader size={14} color="white" /> : <Upload />}
        {...props}
      >
        {progress ?? children}
      </Button>
      <Tooltip label="Choose a folder">
        <Button onClick={choose.folder} aria-label="Choose a folder" px={8} visibleFrom="xs" {...props}>
          <FolderUp />
        </Button>
      </Tooltip>
    </Group>
  );
}
