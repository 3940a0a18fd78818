import { Anchor, Button, Group, Stack, Text } from "@mantine/core";
import { Check, X } from "lucide-react";
import { useRole } from "@/account/session";
import type { Flag, FlagStatus, Schemas } from "@/api/types";
import { dayAndTime } from "@/time/format";
import { CommentThread } from "@/ui/CommentThread";
import { singleClick } from "@/ui/singleClick";
import { commentDraftOf, useComment } from "./verdicts";

// Each keeps its place whatever the flag's status, so that a tap never lands on the other.
const BUTTONS = [
  { status: "confirmed", label: "Confirm", icon: Check, key: "C" },
  { status: "dismissed", label: "Dismiss", icon: X, key: "D" },
] as const;

const DEEDS: Record<FlagStatus, string> = { confirmed: "Confirmed", dismissed: "Dismissed", open: "Reopened" };

const inWords = ({ status, by, at, undone_at }: Schemas["PastVerdict"]) =>
  `${DEEDS[status]} by ${by}, ${dayAndTime(at)}${undone_at ? " (undone)" : ""}`;

interface Props {
  flag: Flag;
  onGive: (status: FlagStatus) => void;
  /** Says what has just happened to the flag. */
  notice?: string;
}

export function VerdictForm({ flag, onGive, notice }: Props) {
  const comment = useComment(flag);
  const allowed = useRole()("reviewer");
  const inForce = flag.history.findLast(({ undone_at }) => !undone_at);
  const earlier = flag.history.filter((verdict) => verdict !== inForce);
  return (
    <Stack gap={6}>
      {allowed && (
        <Group gap={6} grow>
          {BUTTONS.map(({ status, label, icon: Icon, key }) => (
            <Button
              key={status}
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
        </Group>
      )}
      <div role="status" hidden={!inForce && !notice}>
        {inForce && (
          <Text size="sm" fw={500}>
            {inWords(inForce)}{" "}
            {allowed && flag.status !== "open" && (
              <Anchor component="button" inherit ml={4} onClick={singleClick(() => onGive("open"))}>
                Reopen
              </Anchor>
            )}
          </Text>
        )}
        {notice && (
          <Text size="sm" c="var(--mien-alert)">
            {notice}
          </Text>
        )}
      </div>
      <CommentThread key={flag.id} comments={flag.comments} draft={commentDraftOf(flag)} onAdd={comment} />
      {earlier.length > 0 && (
        <Text component="details" size="xs" c="dimmed">
          <summary>Earlier verdicts</summary>
          {earlier.toReversed().map((verdict) => (
            <div key={verdict.at}>{inWords(verdict)}</div>
          ))}
        </Text>
      )}
    </Stack>
  );
}
