import { Button, Divider, Stack, Text } from "@mantine/core";
import { Navigate, useSearchParams } from "react-router";
import { API, api, dataOf, withQuery } from "@/api/client";
import { Loaded } from "@/ui/states";
import { CredentialsForm, Doorway } from "./CredentialsForm";
import { useSession } from "./session";

function CompanySignIn({ provider, problem, next }: { provider: string; problem: string | null; next: string | null }) {
  return (
    <Stack gap="sm" mt="lg">
      <Button component="a" href={withQuery(`${API}/session/oidc/`, { next })}>
        Sign in with {provider}
      </Button>
      {problem && (
        <Text role="alert" size="sm" c="var(--mien-alert)">
          {problem}
        </Text>
      )}
      <Divider mt="xs" label="or with a password" />
    </Stack>
  );
}

export default function SignInPage() {
  const [parameters] = useSearchParams();
  const path = parameters.get("next");
  // With our origin in front, no link can send a person elsewhere.
  const next = location.origin + (path?.startsWith("/") ? path : "/");
  return (
    <Loaded query={useSession()}>
      {(session) =>
        session.needs_setup ? (
          <Navigate to="/setup" replace />
        ) : (
          <Doorway title="Sign in" about="Mien shows the moments in your footage that a person should look at.">
            {session.sign_in_provider && (
              <CompanySignIn provider={session.sign_in_provider} problem={session.sign_in_problem} next={path} />
            )}
            <CredentialsForm
              secondary={!!session.sign_in_provider}
              action="Sign in"
              next={next}
              submit={(body) => dataOf(api.POST("/api/v1/session/", { body }))}
            />
          </Doorway>
        )
      }
    </Loaded>
  );
}
