import { Button, Menu } from "@mantine/core";
import { Download, FileBraces, FileImage, FileSpreadsheet, FileText, Film } from "lucide-react";
import type { Recording } from "@/api/types";
import { useAnonymous, useDownload } from "@/ui/anonymous";

const EXPORTS = [
  { file: "report.pdf", label: "Report (PDF)", icon: FileText },
  { file: "storyboard.png", label: "Storyboard sheet (PNG)", icon: FileImage },
  { file: "flags.csv", label: "Flags (CSV)", icon: FileSpreadsheet },
  { file: "readings.csv", label: "Readings (CSV)", icon: FileSpreadsheet },
  { file: "export.json", label: "Readings and flags (JSON)", icon: FileBraces },
];

export function ExportMenu({ recording: { id, complete, kind } }: { recording: Recording }) {
  const anonymous = useAnonymous();
  const download = useDownload();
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
          EXPORTS.map(({ file, label, icon: Icon }) => (
            <Menu.Item key={file} {...download(`/recordings/${id}/${file}`)} leftSection={<Icon />}>
              {label}
            </Menu.Item>
          ))
        ) : (
          <Menu.Label>Results export once the analysis is done</Menu.Label>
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
