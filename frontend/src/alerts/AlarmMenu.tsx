import { Button, Popover, Stack, Switch } from "@mantine/core";
import { Bell, BellOff } from "lucide-react";
import { useState } from "react";
import { chime, permission, useWanted } from "./alarm";

const ABOUT = {
  granted: "Works while this tab is in the background.",
  default: "Works while this tab is in the background. The browser will ask for permission.",
  denied: "The browser blocks notifications from this site. Allow them in its address bar.",
  unavailable: "Browsers allow notifications only over HTTPS or on localhost.",
};

/** How this browser tells of a new alert. */
export function AlarmMenu() {
  const [sound, setSound] = useWanted("sound");
  const [notification, setNotification] = useWanted("notification");
  const [allowed, setAllowed] = useState<keyof typeof ABOUT>(permission);
  const notifies = notification && allowed === "granted";
  return (
    <Popover width={290} position="bottom-end" shadow="md" trapFocus returnFocus onOpen={() => setAllowed(permission)}>
      <Popover.Target>
        <Button size="xs" variant="default" leftSection={sound || notifies ? <Bell /> : <BellOff />}>
          Alarm
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="sm">
          <Switch
            label="Play a sound"
            description="Click anywhere on the page once, so that the browser allows sound."
            checked={sound}
            onChange={({ target: { checked } }) => {
              setSound(checked);
              if (checked) chime();
            }}
          />
          <Switch
            label="Show a notification"
            description={ABOUT[allowed]}
            disabled={allowed === "denied" || allowed === "unavailable"}
            checked={notifies}
            onChange={async ({ target: { checked } }) => {
              setNotification(checked);
              if (checked) setAllowed(await Notification.requestPermission());
            }}
          />
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
