import { ActionIcon, type ActionIconProps, Menu } from "@mantine/core";
import { Ellipsis, type LucideIcon } from "lucide-react";

export interface Action {
  label: string;
  icon: LucideIcon;
  run: () => void;
}

export function ActionMenu({ label, actions, ...button }: { label: string; actions: Action[] } & ActionIconProps) {
  if (!actions.length) return null;
  return (
    <Menu>
      <Menu.Target>
        <ActionIcon aria-label={label} {...button}>
          <Ellipsis />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {actions.map(({ label, icon: Icon, run }) => (
          <Menu.Item key={label} leftSection={<Icon />} onClick={run}>
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
