import { Group, Text } from "@mantine/core";
import { CircleCheck, CircleX, MessageSquareText } from "lucide-react";
import type { ReactNode } from "react";
import type { Flag } from "@/api/types";
import { Expression } from "@/faces/Expression";
import { useDraft } from "@/ui/drafts";
import rows from "@/ui/Rows.module.css";
import { capitalised, count, percent } from "@/ui/words";
import { commentDraftOf } from "./verdicts";
import { KINDS } from "./wording";

const JUDGED = { confirmed: CircleCheck, dismissed: CircleX };

/** A flag's sentence, with `children` saying where and when. */
export function FlagSummary({ flag, children }: { flag: Flag; children: ReactNode }) {
  const draft = useDraft(commentDraftOf(flag));
  const Judged = flag.status === "open" ? null : JUDGED[flag.status];
  return (
    <div style={{ flex: 1, minWidth: 0 }}>
      <Text fw={500}>{flag.sentence}</Text>
      <Text size="xs" c="dimmed" mt={2}>
        {children}
      </Text>
      <Group gap="2px 10px" fz="xs" c="dimmed" mt={4}>
        <Expression name={flag.expression} />
        <span>{KINDS[flag.kind]}</span>
        <span>Strength {percent(flag.strength)}</span>
        {flag.ongoing && <span>Still going on</span>}
        {!flag.current && <span>No longer raised</span>}
        {flag.comments.length > 0 && (
          <MessageSquareText role="img" aria-label={count(flag.comments.length, "comment")} />
        )}
        {draft.text && !draft.saving && <span className={rows.unlessSelected}>Your comment is not saved yet</span>}
        {Judged && (
          <Group gap={3} fw={600} c={flag.status === "confirmed" ? "var(--mien-alert)" : undefined}>
            <Judged /> {capitalised(flag.status)}
          </Group>
        )}
      </Group>
    </div>
  );
}
