import { Anchor, Stack, Text } from "@mantine/core";
import { useRole } from "@/account/session";
import type { Flag, FlagStatus, Schemas } from "@/api/types";
import { dayAndTime } from "@/time/format";
import { CommentThread } from "@/ui/CommentThread";
import { singleClick } from "@/ui/singleClick";
import { AnswerButtons } from "./AnswerButtons";
import { commentDraftOf, useComment } from "./verdicts";

const DEEDS: Record<FlagStatus, string> = { confirmed: "Confirmed", dismissed: "Dismissed", open: "Reopened" };

const inWords = ({ status, by, at, undone_at }: Schemas["PastVerdict"]) =>
  `${DEEDS[status]} by ${by}, ${dayAndTime(at)}${undone_at ? " (undone)" : ""}`;

interface Props {
  flag: Flag;
  onGive: (status: FlagStatus) => void;
  /** Says what has just happened to the flag. */
  notice?: string;
  pinned?: boolean;
}

export function VerdictForm({ flag, onGive, notice, pinned }: Props) {
  const comment = useComment(flag);
  const allowed = useRole()("reviewer");
  const inForce = flag.history.findLast(({ undone_at }) => !undone_at);
  const earlier = flag.history.filter((verdict) => verdict !== inForce);
  return (
    <Stack gap={6}>
      <AnswerButtons flag={flag} onGive={onGive} pinned={pinned} />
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
