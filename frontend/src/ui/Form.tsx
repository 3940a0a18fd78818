import { Button, Stack, Text } from "@mantine/core";
import type { FormEvent, ReactNode } from "react";
import { complaintOf } from "@/api/client";

export interface Saving {
  isPending: boolean;
  /** Left out where a field or a notice shows the refusal. */
  error?: Error | null;
}

interface Props {
  action: string;
  /** The mutation that the form starts. */
  saving?: Saving;
  onSubmit: () => void;
  /** The button, and not the first field, has the focus when its dialog opens. */
  autoFocus?: boolean;
  children: ReactNode;
}

/** Fields, the server's refusal if there is one, and a button. */
export function Form({ action, saving, onSubmit, autoFocus, children }: Props) {
  function submit(event: FormEvent) {
    event.preventDefault();
    if (!saving?.isPending) onSubmit();
  }

  return (
    <Stack component="form" onSubmit={submit} gap="sm">
      {children}
      {saving?.error && (
        <Text role="alert" size="sm" c="var(--mien-alert)">
          {complaintOf(saving.error)}
        </Text>
      )}
      <Button type="submit" mt="xs" loading={saving?.isPending} data-autofocus={autoFocus}>
        {action}
      </Button>
    </Stack>
  );
}
