import { Button, Checkbox, Group, Menu } from "@mantine/core";
import { FolderInput } from "lucide-react";
import type { Recording } from "@/api/types";
import { useSources } from "@/sources/queries";
import rows from "@/ui/Rows.module.css";
import { count } from "@/ui/words";
import { useBulkAction } from "./queries";
import { useActions } from "./useActions";

interface Props {
  shown: Recording[];
  selected: Recording[];
  onSelect: (ids: number[]) => void;
}

export function SelectionBar({ shown, selected, onSelect }: Props) {
  const actions = useActions(selected);
  const sources = useSources().data ?? [];
  const { mutate } = useBulkAction();
  const all = selected.length === shown.length;
  return (
    <Group gap={6} className={rows.bar}>
      <Checkbox
        size="xs"
        mr="xs"
        label={selected.length ? `${count(selected.length, "recording")} selected` : "Select all"}
        checked={all}
        indeterminate={!all && selected.length > 0}
        onChange={() => onSelect(all ? [] : shown.map(({ id }) => id))}
      />
      {selected.length > 0 &&
        actions.map(({ label, icon: Icon, run }) => (
          <Button key={label} size="compact-sm" variant="default" leftSection={<Icon />} onClick={run}>
            {label}
          </Button>
        ))}
      {selected.length > 0 && sources.length > 1 && (
        <Menu position="bottom-start">
          <Menu.Target>
            <Button size="compact-sm" variant="default" leftSection={<FolderInput />}>
              Move to
            </Button>
          </Menu.Target>
          <Menu.Dropdown mah={320} style={{ overflow: "auto" }}>
            {sources.map((source) => (
              <Menu.Item
                key={source.id}
                onClick={() => mutate({ action: "move", source: source.id, ids: selected.map(({ id }) => id) })}
              >
                {source.name}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      )}
    </Group>
  );
}
