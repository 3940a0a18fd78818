import { Alert, Button, Group } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { PencilLine } from "lucide-react";
import { useNavigate } from "react-router";
import { useRole } from "@/account/session";
import { refreshAll } from "@/api/cache";
import { api, byId, dataOf } from "@/api/client";
import type { Recording } from "@/api/types";

export function SampleButton() {
  const navigate = useNavigate();
  // Not in `mutate`'s own callback, which is dropped once the new recording has taken this button off the page.
  const { mutate, isPending } = useMutation({
    mutationFn: () => dataOf(api.POST("/api/v1/recordings/sample/")),
    onSuccess: ({ id }) => navigate(`/recordings/${id}`),
  });
  return (
    useRole()("reviewer") && (
      <Button variant="default" leftSection={<PencilLine />} loading={isPending} onClick={() => mutate()}>
        Try a sample
      </Button>
    )
  );
}

export function SampleNotice({ recording }: { recording: Recording }) {
  const navigate = useNavigate();
  const { mutate, isPending } = useMutation({
    mutationFn: () => dataOf(api.DELETE("/api/v1/recordings/{id}/", byId(recording.id))),
    onSuccess() {
      refreshAll("recordings", "flags", "sources");
      return navigate("/");
    },
  });
  return (
    <Alert icon={<PencilLine />} color="gray" py={8} role="note">
      <Group justify="space-between" gap={6}>
        This is a sample with drawn people who follow a script. Mien raised its alerts as it would for your footage, but
        sends no messages about them.
        {useRole()("reviewer") && (
          <Button size="compact-xs" variant="default" loading={isPending} onClick={() => mutate()}>
            Remove the sample
          </Button>
        )}
      </Group>
    </Alert>
  );
}
