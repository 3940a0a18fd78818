import { Box, Center, Paper, Text, TextInput, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Schemas } from "@/api/types";
import logo from "@/app/logo.svg";
import { Form } from "@/ui/Form";
import { PASSWORD_ADVICE, PasswordField } from "./PasswordField";

export function Doorway({ title, about, children }: { title: string; about: ReactNode; children?: ReactNode }) {
  useDocumentTitle(`${title} · Mien`);
  return (
    <Center component="main" mih="90dvh" p="md">
      <Paper withBorder p="xl" w={380}>
        <img src={logo} alt="Mien" width={36} height={36} />
        <Title order={1} mt="xs">
          {title}
        </Title>
        <Text size="sm" c="dimmed" mt={4}>
          {about}
        </Text>
        {children}
      </Paper>
    </Center>
  );
}

interface Props {
  action: string;
  newAccount?: boolean;
  /** Another way to sign in stands above it. */
  secondary?: boolean;
  submit: (credentials: Schemas["SignInRequest"]) => Promise<unknown>;
  /** Where to go afterwards. */
  next: string;
}

export function CredentialsForm({ action, newAccount, secondary, submit, next }: Props) {
  const [username, setUsername] = useState("");
  const [password, setPassword] = useState("");
  const entry = useMutation({
    mutationFn: submit,
    meta: { showsError: true },
    onSuccess: () => location.replace(next),
  });

  return (
    <Box mt="lg">
      <Form
        action={action}
        saving={{ isPending: entry.isPending || entry.isSuccess, error: entry.error }}
        onSubmit={() => entry.mutate({ username, password })}
      >
        <TextInput
          label="User name"
          autoComplete="username"
          autoCapitalize="none"
          autoFocus={!secondary}
          required
          value={username}
          onChange={(event) => setUsername(event.target.value)}
        />
        <PasswordField
          label="Password"
          description={newAccount && PASSWORD_ADVICE}
          autoComplete={newAccount ? "new-password" : "current-password"}
          value={password}
          onText={setPassword}
        />
      </Form>
    </Box>
  );
}
