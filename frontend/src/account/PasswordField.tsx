import { PasswordInput, type PasswordInputProps } from "@mantine/core";

export const PASSWORD_ADVICE = "At least 8 characters. A few unrelated words make a good one.";

/** For a new password, unless `autoComplete` says otherwise. */
export function PasswordField({ onText, ...props }: PasswordInputProps & { onText: (text: string) => void }) {
  return (
    <PasswordInput
      autoComplete="new-password"
      required
      visibilityToggleButtonProps={{ "aria-label": "Show what I typed" }}
      onChange={(event) => onText(event.target.value)}
      {...props}
    />
  );
}
