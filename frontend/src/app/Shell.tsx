import { ActionIcon, Group, Switch, Tooltip, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { CircleHelp, WifiOff } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation, useNavigate } from "react-router";
import { useRole } from "@/account/session";
import { manualFor } from "@/manual/parts";
import { useSources } from "@/sources/queries";
import { setAnonymous, useAnonymous } from "@/ui/anonymous";
import { useShortcuts } from "@/ui/shortcuts";
import { UploadButton } from "@/uploads/UploadButton";
import { AccountMenu } from "./AccountMenu";
import logo from "./logo.svg";
import { type Destination, DESTINATIONS } from "./navigation";
import classes from "./Shell.module.css";
import { ShortcutHelp } from "./ShortcutHelp";
import { useWorkspaceUpdates } from "./useWorkspaceUpdates";

function Navigation({ destinations }: { destinations: Destination[] }) {
  const section = `/${useLocation().pathname.split("/")[1]}`;
  const openAlerts = useSources().data?.reduce((sum, source) => sum + source.open_alerts, 0);
  return (
    <nav className={classes.navigation} aria-label="Main">
      {destinations.map(({ to, label, icon: Icon, covers }) => (
        <Link
          key={to}
          to={to}
          className={classes.destination}
          aria-current={section === to || section === covers ? "page" : undefined}
        >
          <Icon />
          {label}
          {to === "/" && !!openAlerts && <span className={classes.count}>{openAlerts}</span>}
        </Link>
      ))}
    </nav>
  );
}

export function Shell({ children }: { children: ReactNode }) {
  const lost = useWorkspaceUpdates();
  const navigate = useNavigate();
  const manual = manualFor(useLocation().pathname);
  const hasRole = useRole();
  const destinations = DESTINATIONS.filter(({ role }) => hasRole(role));
  const anonymous = useAnonymous();
  const [helping, help] = useDisclosure();
  const { setColorScheme } = useMantineColorScheme();
  const dark = useComputedColorScheme() === "dark";

  useShortcuts("Everywhere", [
    ...destinations.map(({ to, label }, index) => ({ keys: [String(index + 1)], label, run: () => navigate(to) })),
    { keys: ["v"], label: "Anonymous view", run: () => setAnonymous(!anonymous) },
    { keys: ["t"], label: "Light or dark", run: () => setColorScheme(dark ? "light" : "dark") },
    { keys: ["?"], label: "This list", run: help.open },
  ]);

  return (
    <>
      <header className={classes.header}>
        <Link to="/" className={classes.brand}>
          <img src={logo} alt="" width={24} height={24} />
          Mien
        </Link>
        <Navigation destinations={destinations} />
        <Group gap="sm" ml="auto" wrap="nowrap">
          <Tooltip label="Line drawings instead of camera pictures, here and in exports (V)" refProp="rootRef">
            <Switch
              size="xs"
              label="Anonymous"
              checked={anonymous}
              onChange={(event) => setAnonymous(event.target.checked)}
            />
          </Tooltip>
          <UploadButton size="xs" />
          <Tooltip label="Manual">
            <ActionIcon component={Link} to={manual} aria-label="Manual for this page" visibleFrom="xs">
              <CircleHelp style={{ width: 20, height: 20 }} />
            </ActionIcon>
          </Tooltip>
          <AccountMenu manual={manual} onHelp={help.open} />
        </Group>
      </header>
      {lost && (
        <div className={classes.lost} role="status">
          <WifiOff /> The connection is lost. Reconnecting…
        </div>
      )}
      <main className={classes.main}>{children}</main>
      <ShortcutHelp opened={helping} onClose={help.close} />
    </>
  );
}
