import { Textarea, type TextareaProps } from "@mantine/core";
import type { KeyboardEvent } from "react";
import { useDraft } from "./drafts";

interface Props extends Omit<TextareaProps, "value" | "onBlur"> {
  /** The name under which the text is kept until it is saved. */
  draft: string;
  value?: string;
  onSave: (text: string) => Promise<unknown>;
  /** Each text is a new one, such as a comment, and no change of `value`. Leaving the field does not save it. */
  adds?: boolean;
  onLeave?: () => void;
}

/** Enter saves the text, and Escape drops the change. What could not be saved stays in it, with the reason. */
export function TextEditor({ draft: name, value = "", onSave, adds, onLeave, ...props }: Props) {
  const draft = useDraft(name);
  const save = () => (draft.get()?.text.trim() === value ? draft.drop() : void draft.save(onSave));

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (event.key === "Escape") draft.drop();
    else if (event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing) save();
    else return;
    event.preventDefault();
    event.currentTarget.blur();
  }

  function onBlur() {
    if (!adds) save();
    onLeave?.();
  }

  return (
    <Textarea
      autosize
      value={draft.text ?? value}
      readOnly={draft.saving && !adds}
      error={draft.error}
      onChange={({ target }) => (target.value === value ? draft.drop() : draft.write(target.value))}
      onKeyDown={onKeyDown}
      onBlur={onBlur}
      {...props}
    />
  );
}
