import { Button, Paper } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Building2, Check } from "lucide-react";
import { useState } from "react";
import { Link, useSearchParams } from "react-router";
import { api, dataOf } from "@/api/client";
import { Form } from "@/ui/Form";
import { Page } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { PASSWORD_ADVICE, PasswordField } from "./PasswordField";
import { useSession } from "./session";

function PasswordForm() {
  const [current_password, setCurrent] = useState("");
  const [password, setPassword] = useState("");
  const [repeated, setRepeated] = useState("");
  const change = useMutation({
    async mutationFn() {
      if (repeated !== password) throw new Error("The two new passwords do not match.");
      await dataOf(api.POST("/api/v1/session/password/", { body: { current_password, password } }));
    },
    meta: { showsError: true },
    // The open sockets belong to the session that has just ended, so the page starts afresh.
    onSuccess: () => location.replace("/password?changed"),
  });
  return (
    <Form action="Change password" saving={change} onSubmit={change.mutate}>
      <PasswordField
        label="Current password"
        autoComplete="current-password"
        autoFocus
        value={current_password}
        onText={setCurrent}
      />
      <PasswordField label="New password" description={PASSWORD_ADVICE} value={password} onText={setPassword} />
      <PasswordField label="Repeat the new password" value={repeated} onText={setRepeated} />
    </Form>
  );
}

export default function PasswordPage() {
  const changed = useSearchParams()[0].has("changed");
  const isCompanyAccount = useSession().data?.company_account;
  const onward = (
    <Button component={Link} to="/" variant="default">
      Go to the queue
    </Button>
  );
  return (
    <Page title="Your password" width={420}>
      <Paper withBorder p="lg">
        {isCompanyAccount ? (
          <Empty icon={Building2} title="Your company manages your password" action={onward}>
            You sign in with a company account, so change your password there.
          </Empty>
        ) : changed ? (
          <Empty icon={Check} title="Your password has been changed" action={onward}>
            You have been signed out on all other devices.
          </Empty>
        ) : (
          <PasswordForm />
        )}
      </Paper>
    </Page>
  );
}
