import { Button, Group, Text } from "@mantine/core";
import { Check, Hand, X } from "lucide-react";
import { useRole, useSession } from "@/account/session";
import type { Flag, FlagStatus } from "@/api/types";
import { singleClick } from "@/ui/singleClick";
import { FlagMarks } from "./FlagMarks";
import classes from "./Flags.module.css";
import { useRespond } from "./responders";
import { whenOf } from "./wording";

// Each keeps its place whatever the flag's status, so that a tap never lands on the other.
const VERDICTS = [
  { status: "confirmed", label: "Confirm", icon: Check, key: "C" },
  { status: "dismissed", label: "Dismiss", icon: X, key: "D" },
] as const;

function OnItButton({ flag }: { flag: Flag }) {
  const respond = useRespond(flag);
  const mine = flag.responder === useSession().data?.user?.name;
  return (
    <Button variant="default" px={6} leftSection={<Hand />} onClick={singleClick(() => respond(!mine))}>
      {mine ? "Take back" : flag.responder ? "Take over" : "I'm on it"}
    </Button>
  );
}

interface Props {
  flag: Flag;
  onGive: (status: FlagStatus) => void;
  /** They stay at the foot of a phone's screen, and say which flag they are for. */
  pinned?: boolean;
}

export function AnswerButtons({ flag, onGive, pinned }: Props) {
  const buttons = useRole()("reviewer") && (
    <Group gap={6} grow wrap="nowrap" className={classes.answers}>
      {VERDICTS.map(({ status, label, icon: Icon, key }) => (
        <Button
          key={status}
          px={6}
          variant={status === "confirmed" && flag.status === "open" ? "filled" : "default"}
          disabled={status === flag.status}
          leftSection={<Icon />}
          rightSection={
            <kbd className="key-hint" aria-hidden>
              {key}
            </kbd>
          }
          onClick={singleClick(() => onGive(status))}
        >
          {label}
        </Button>
      ))}
      {flag.alert && <OnItButton flag={flag} />}
    </Group>
  );
  if (!pinned) return buttons;
  return (
    <section aria-label="Answer" className={classes.pinned}>
      <Group gap="2px 8px" fz="sm" fw={600}>
        {whenOf(flag)}
        {flag.status !== "open" && `, ${flag.status}`}
        <FlagMarks flag={flag} />
      </Group>
      <Text size="sm" truncate>
        {flag.sentence}
      </Text>
      {buttons}
    </section>
  );
}
