import { Stack, Text } from "@mantine/core";
import { SendHorizontal } from "lucide-react";
import { useRole } from "@/account/session";
import type { Comment } from "@/api/types";
import { dayAndTime } from "@/time/format";
import { useDraft } from "./drafts";
import { IconButton } from "./IconButton";
import { TextEditor } from "./TextEditor";

const FIELD = "comment-field";

export const writeComment = () => document.getElementById(FIELD)?.focus();
export const isWritingComment = () => document.activeElement?.id === FIELD;

interface Props {
  comments: Comment[];
  /** The name under which the next comment is kept until it is saved. */
  draft: string;
  onAdd: (text: string) => Promise<unknown>;
}

/** A field for a new comment, and below it the others, the newest first, so that no arrival moves the field. */
export function CommentThread({ comments, draft: name, onAdd }: Props) {
  const draft = useDraft(name);
  const send = draft.text?.trim() ? (
    <IconButton
      icon={SendHorizontal}
      label="Add the comment"
      loading={draft.saving}
      onClick={() => draft.save(onAdd)}
    />
  ) : (
    <kbd className="key-hint" aria-hidden>
      N
    </kbd>
  );
  return (
    <>
      {useRole()("reviewer") && (
        <TextEditor
          id={FIELD}
          aria-label="Comment"
          placeholder="Add a comment"
          maxLength={5000}
          maxRows={6}
          rightSection={send}
          draft={name}
          adds
          onSave={onAdd}
        />
      )}
      {comments.length > 0 && (
        <Stack component="ul" aria-label="Comments" gap={6} m={0} p={0} style={{ listStyle: "none" }}>
          {comments.toReversed().map(({ id, text, by, at }) => (
            <li key={id}>
              <Text size="xs" c="dimmed">
                <bdi style={{ fontWeight: 600 }}>{by}</bdi>, {dayAndTime(at)}
              </Text>
              <Text size="sm" dir="auto" style={{ whiteSpace: "pre-wrap" }}>
                {text}
              </Text>
            </li>
          ))}
        </Stack>
      )}
    </>
  );
}
