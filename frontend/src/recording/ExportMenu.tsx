import { Button, Menu } from "@mantine/core";
import { Download, FileBraces, FileImage, FileSpreadsheet, FileText, Film, ScanFace } from "lucide-react";
import { useState } from "react";
import type { Recording } from "@/api/types";
import { plainClip } from "@/clips/ClipEditor";
import { exportClip } from "@/clips/dialogs";
import { useAnonymous, useDownload } from "@/ui/anonymous";

const WITH_PICTURES = [
  { file: "report.pdf", label: "Report (PDF)", icon: FileText },
  { file: "storyboard.png", label: "Storyboard sheet (PNG)", icon: FileImage },
];
const TABLES = [
  { file: "flags.csv", label: "Flags (CSV)", icon: FileSpreadsheet },
  { file: "readings.csv", label: "Readings (CSV)", icon: FileSpreadsheet },
  { file: "export.json", label: "Readings and flags (JSON)", icon: FileBraces },
];

const CLIP_SECONDS = 30;

export function ExportMenu({ recording: { id, complete, kind, duration } }: { recording: Recording }) {
  const anonymous = useAnonymous();
  const download = useDownload();
  const [redacted, setRedacted] = useState(true);
  const items = (exports: typeof TABLES, query?: Record<string, boolean>) =>
    exports.map(({ file, label, icon: Icon }) => (
      <Menu.Item key={file} {...download(`/recordings/${id}/${file}`, query)} leftSection={<Icon />}>
        {label}
      </Menu.Item>
    ));
  function clipFromHere() {
    // The address holds the playhead's time.
    const start = Math.min(Number(new URLSearchParams(location.search).get("t")) || 0, duration);
    return plainClip(start, Math.min(start + CLIP_SECONDS, duration));
  }
  return (
    <Menu>
      <Menu.Target>
        <Button size="xs" variant="default" leftSection={<Download />}>
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {anonymous && <Menu.Label>Anonymous: no camera pixels</Menu.Label>}
        {complete ? (
          <>
            {items(WITH_PICTURES, { redacted })}
            {!anonymous && (
              <Menu.CheckboxItem checked={redacted} onChange={setRedacted}>
                Blur bystanders in these two
              </Menu.CheckboxItem>
            )}
            <Menu.Divider />
            {items(TABLES)}
          </>
        ) : (
          <Menu.Label>Results export once the analysis is done</Menu.Label>
        )}
        {kind && (
          <Menu.Item leftSection={<ScanFace />} onClick={() => exportClip(id, clipFromHere)}>
            Redacted clip of any span…
          </Menu.Item>
        )}
        {!anonymous && kind !== "sequence" && (
          <Menu.Item {...download(`/recordings/${id}/original`)} leftSection={<Film />}>
            Original file, with any sound
          </Menu.Item>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}
