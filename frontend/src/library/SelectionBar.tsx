import { Button, Menu } from "@mantine/core";
import { FolderInput } from "lucide-react";
import type { Recording } from "@/api/types";
import { useSources } from "@/sources/queries";
import { TickBar } from "@/ui/TickBar";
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
    <TickBar
      noun="recording"
      ticked={selected.length}
      all={all}
      onToggleAll={() => onSelect(all ? [] : shown.map(({ id }) => id))}
    >
      {actions.map(({ label, icon: Icon, run }) => (
        <Button key={label} size="compact-sm" variant="default" leftSection={<Icon />} onClick={run}>
          {label}
        </Button>
      ))}
      {sources.length > 1 && (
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
    </TickBar>
  );
}
