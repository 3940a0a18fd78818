import { Text, TextInput } from "@mantine/core";
import { modals } from "@mantine/modals";
import { notifications } from "@mantine/notifications";
import type { ReactNode } from "react";

const closeButtonProps = { "aria-label": "Close" };

export function tell(message: string) {
  notifications.show({ message, closeButtonProps, withBorder: true, role: "status" });
}

export function tellFailure(error: Error) {
  notifications.show({
    id: error.message,
    message: error.message,
    color: "red",
    autoClose: 10_000,
    closeButtonProps,
    withBorder: true,
  });
}

/** Asks before something is lost. `onClose` is called whatever the answer, and after `onConfirm`. */
export function askFirst(
  title: string,
  consequence: ReactNode,
  action: string,
  onConfirm: () => void,
  onClose?: () => void,
) {
  modals.openConfirmModal({
    title,
    children: (
      <Text component="div" size="sm">
        {consequence}
      </Text>
    ),
    labels: { confirm: action, cancel: "Keep" },
    confirmProps: { color: "red.9" },
    onConfirm,
    onClose,
  });
}

export const confirmDeletion = (title: string, consequence: ReactNode, onConfirm: () => void) =>
  askFirst(title, consequence, "Delete", onConfirm);

/** Browsers keep the clipboard from pages served over plain HTTP; there the text is shown, ready to be copied. */
export async function offerToCopy(what: string, text: string) {
  try {
    await navigator.clipboard.writeText(text);
    tell(`${what} is copied.`);
  } catch {
    const field = (
      <TextInput aria-label={what} readOnly value={text} data-autofocus onFocus={(event) => event.target.select()} />
    );
    modals.open({ title: what, children: field });
  }
}
