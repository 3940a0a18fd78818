import { useWindowEvent } from "@mantine/hooks";
import { useEffect, useEffectEvent } from "react";
import { Store } from "./store";

export interface Shortcut {
  /** Values of `KeyboardEvent.key`, letters in lower case. */
  keys: string[];
  label: string;
  run: (event: KeyboardEvent) => void;
  /** Whether holding the key down runs it again and again. */
  repeats?: boolean;
}

/** What the open page offers, for the help dialog. */
export const offeredShortcuts = new Store<{ title: string; shortcuts: Shortcut[] }[]>([]);

/** On a keyboard that types no Latin letters, a key counts as the letter in its place. */
function keyOf({ key, code }: KeyboardEvent): string {
  if (key.length > 1) return key;
  return key > "~" && code.startsWith("Key") ? code.slice(3).toLowerCase() : key.toLowerCase();
}

// A button that was clicked keeps the focus, but Space should then play and not press it again.
let focusedByKeyboard = false;
addEventListener("focusin", ({ target }) => (focusedByKeyboard = (target as Element).matches(":focus-visible")));

// A field can vanish in mid-sentence, with what it is about. Until the writer pauses, letters are still no commands.
const TYPING_PAUSE = 1500;
let typing: { field: Element; at: number } | undefined;
addEventListener("input", ({ target, timeStamp }) => {
  if ((target as Element).matches("textarea")) typing = { field: target as Element, at: timeStamp };
});
addEventListener(
  "keydown",
  ({ key, timeStamp }) => {
    if (!typing) return;
    const over = typing.field.isConnected ? ["Enter", "Escape"].includes(key) : timeStamp - typing.at > TYPING_PAUSE;
    typing = over ? undefined : { ...typing, at: timeStamp };
  },
  { capture: true },
);
addEventListener("pointerdown", () => (typing = undefined));

function belongsToFocus({ target, key }: KeyboardEvent): boolean {
  if (typing && !typing.field.isConnected) return true;
  if (!(target instanceof Element)) return false;
  if (target.closest("input:not([type=checkbox], [type=radio]), textarea, select, [role=dialog], [role=menu]"))
    return true;
  if (key === " " || key === "Enter") return focusedByKeyboard && target.matches("button, a, input");
  return key.startsWith("Arrow") && target.matches("[role=slider], [role=tab], [type=radio]");
}

export function useShortcuts(title: string, shortcuts: Shortcut[]) {
  useWindowEvent("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || belongsToFocus(event)) return;
    const shortcut = shortcuts.find(({ keys }) => keys.includes(keyOf(event)));
    if (!shortcut) return;
    event.preventDefault();
    if (shortcut.repeats || !event.repeat) shortcut.run(event);
  });

  const describe = useEffectEvent(() => ({ title, shortcuts }));
  useEffect(() => {
    const group = describe();
    offeredShortcuts.set([...offeredShortcuts.get(), group]);
    return () => offeredShortcuts.set(offeredShortcuts.get().filter((other) => other !== group));
  }, [shortcuts.length]);
}
