import { ActionIcon, Kbd, type MantineColorScheme, Menu, useMantineColorScheme } from "@mantine/core";
import {
  Check,
  CircleHelp,
  CircleUser,
  Keyboard,
  KeyRound,
  LogOut,
  type LucideIcon,
  Monitor,
  Moon,
  Sun,
} from "lucide-react";
import { Link } from "react-router";
import { signOut, useSession } from "@/account/session";
import { tellFailure } from "@/ui/dialogs";

const SCHEMES: [MantineColorScheme, string, LucideIcon][] = [
  ["light", "Light", Sun],
  ["dark", "Dark", Moon],
  ["auto", "Same as this device", Monitor],
];

export function AccountMenu({ manual, onHelp }: { manual: string; onHelp: () => void }) {
  const user = useSession().data?.user;
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  return (
    <Menu width={230}>
      <Menu.Target>
        <ActionIcon aria-label="Account and theme">
          <CircleUser style={{ width: 20, height: 20 }} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>
          {user?.name} · {user?.role}
        </Menu.Label>
        {SCHEMES.map(([scheme, label, Icon]) => (
          <Menu.Item
            key={scheme}
            leftSection={<Icon />}
            rightSection={scheme === colorScheme && <Check />}
            onClick={() => setColorScheme(scheme)}
          >
            {label}
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Item leftSection={<CircleHelp />} component={Link} to={manual}>
          Manual for this page
        </Menu.Item>
        <Menu.Item leftSection={<Keyboard />} rightSection={<Kbd size="xs">?</Kbd>} onClick={onHelp}>
          Keyboard shortcuts
        </Menu.Item>
        <Menu.Item leftSection={<KeyRound />} component={Link} to="/password">
          Change password
        </Menu.Item>
        <Menu.Item leftSection={<LogOut />} onClick={() => signOut().catch(tellFailure)}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
