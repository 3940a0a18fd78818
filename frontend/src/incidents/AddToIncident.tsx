import { Button, Menu, Text } from "@mantine/core";
import { Check, ChevronDown, FolderPlus, Plus } from "lucide-react";
import { Link } from "react-router";
import { useRole } from "@/account/session";
import { useShortcuts } from "@/ui/shortcuts";
import { useIncidents } from "./queries";
import { type Item, useAddToIncident } from "./useAddToIncident";

const MOST_OFFERED = 15;

function Key({ add }: { add: (to?: "new") => void }) {
  const label = "Add to the incident; with Shift, to a new one";
  useShortcuts("Incidents", [{ keys: ["i"], label, run: ({ shiftKey }) => add(shiftKey ? "new" : undefined) }]);
  return null;
}

function OpenIncidents({ add }: { add: (to: number) => void }) {
  return useIncidents("open")
    .data?.slice(0, MOST_OFFERED)
    .map(({ id, name }) => (
      <Menu.Item key={id} onClick={() => add(id)}>
        <bdi>{name}</bdi>
      </Menu.Item>
    ));
}

/** Give it `flags` or a `mark`, and `withKey` if that is the one which the page has selected. */
export function AddToIncident({ withKey, ...item }: Item & { withKey?: boolean }) {
  const { atHand, add } = useAddToIncident();
  if (!useRole()("reviewer")) return null;
  const isIn =
    "flags" in item ? item.flags.every(({ id }) => atHand?.flags.includes(id)) : atHand?.marks.includes(item.mark.id);
  const look = { variant: "default", size: "xs" };
  return (
    <Button.Group maw="100%">
      {withKey && <Key add={(to) => add(item, to)} />}
      {atHand && isIn ? (
        <Button component={Link} to={`/incidents/${atHand.id}`} {...look} maw={280} leftSection={<Check />}>
          <Text span inherit truncate lh="md">
            In “{atHand.name}”
          </Text>
        </Button>
      ) : (
        <Button
          {...look}
          maw={280}
          leftSection={<FolderPlus />}
          title={withKey ? "Key: I" : ""}
          onClick={() => add(item)}
        >
          <Text span inherit truncate lh="md">
            {atHand ? `Add to “${atHand.name}”` : "Add to a new incident"}
          </Text>
        </Button>
      )}
      <Menu>
        <Menu.Target>
          <Button {...look} px={6} flex="none" aria-label="Add to another incident">
            <ChevronDown />
          </Button>
        </Menu.Target>
        <Menu.Dropdown maw={320}>
          <Menu.Item leftSection={<Plus />} onClick={() => add(item, "new")}>
            New incident
          </Menu.Item>
          <OpenIncidents add={(to) => add(item, to)} />
        </Menu.Dropdown>
      </Menu>
    </Button.Group>
  );
}
