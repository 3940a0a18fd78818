import { Button, FileButton, Textarea } from "@mantine/core";
import { FileUp } from "lucide-react";
import { useRef, useState } from "react";
import { Form } from "@/ui/Form";
import { type Proposal, useTablePreview } from "./queries";

const EXAMPLE = "name,address,group\nNorth gate,rtsp://user:password@192.168.1.20/stream,Outside";

export function TableForm({ onPreview }: { onPreview: (cameras: Proposal[]) => void }) {
  const [text, setText] = useState("");
  const forgetFile = useRef<() => void>(null);
  const preview = useTablePreview();
  // A file that was mended must be taken again under its old name.
  const read = (file: File | null) =>
    file && preview.mutate(file, { onSuccess: onPreview, onSettled: () => forgetFile.current?.() });
  return (
    <Form action="Preview" saving={preview} onSubmit={() => read(new File([text], "the pasted table"))}>
      <Textarea
        label="Paste from a spreadsheet"
        description="The columns are name and address. Group, user and password are optional."
        placeholder={EXAMPLE}
        rows={7}
        wrap="off"
        required
        autoComplete="off"
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <FileButton onChange={read} resetRef={forgetFile} inputProps={{ "aria-label": "CSV file" }}>
        {(opening) => (
          <Button variant="default" leftSection={<FileUp />} {...opening}>
            Or choose a CSV file
          </Button>
        )}
      </FileButton>
    </Form>
  );
}
