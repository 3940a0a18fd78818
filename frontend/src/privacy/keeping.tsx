import { Text, TextInput } from "@mantine/core";
import { modals } from "@mantine/modals";
import { useMutation, useQuery } from "@tanstack/react-query";
import { History, Lock, LockOpen } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { useRole } from "@/account/session";
import { refresh } from "@/api/cache";
import { api, byId, dataOf } from "@/api/client";
import type { Recording, Schemas } from "@/api/types";
import { dayAndTime } from "@/time/format";
import type { Action } from "@/ui/ActionMenu";
import { askFirst } from "@/ui/dialogs";
import { Form } from "@/ui/Form";

export type Keeping = Schemas["Keeping"];

const refreshKeeping = () => void refresh(["keeping"]);

/** When a recording will be deleted, or what keeps it. */
export function useKeeping({ id }: Recording) {
  return useQuery({
    queryKey: ["keeping", id],
    queryFn: () => dataOf(api.GET("/api/v1/recordings/{id}/keeping/", byId(id))),
  }).data;
}

export function fateOf({ hold, why_kept, retention_days, deleted_after }: Keeping): string | undefined {
  if (deleted_after) return `kept until ${dayAndTime(deleted_after)}`;
  if (why_kept && !hold) return "kept for an incident";
  if (retention_days && !hold) return "kept for its confirmed flag";
}

function HoldForm({ id }: { id: number }) {
  const [reason, setReason] = useState("");
  const hold = useMutation({
    mutationFn: () => dataOf(api.POST("/api/v1/recordings/{id}/hold/", { ...byId(id), body: { reason } })),
    meta: { showsError: true },
    onSuccess: () => modals.closeAll(),
    onSettled: refreshKeeping,
  });
  return (
    <Form action="Put on hold" saving={hold} onSubmit={hold.mutate}>
      <Text size="sm">
        It cannot be deleted, even when its retention period ends, until an administrator lifts the hold.
      </Text>
      <TextInput
        label="Reason"
        placeholder="Asked for by the insurer"
        data-autofocus
        required
        maxLength={500}
        value={reason}
        onChange={({ target }) => setReason(target.value)}
      />
    </Form>
  );
}

export function useKeepingActions({ id }: Recording, keeping?: Keeping): Action[] {
  const hasRole = useRole();
  const navigate = useNavigate();
  const lifting = useMutation({
    mutationFn: () => dataOf(api.DELETE("/api/v1/recordings/{id}/hold/", byId(id))),
    onSettled: refreshKeeping,
  });
  const hold = () => modals.open({ title: "Put on hold", children: <HoldForm id={id} /> });
  const afterLifting =
    keeping?.retention_days && !keeping.confirmed
      ? "If its retention period is over, the recording is deleted within the hour."
      : "Reviewers can then delete the recording.";
  const lift = () => askFirst("Lift the hold?", afterLifting, "Lift", lifting.mutate);
  const showHistory = () => navigate(`/admin/audit?recording=${id}`);
  return [
    hasRole("admin") && { label: "Who has seen it", icon: History, run: showHistory },
    hasRole("admin") && !!keeping?.hold && { label: "Lift the hold", icon: LockOpen, run: lift },
    hasRole("reviewer") && keeping?.hold === null && { label: "Put on hold", icon: Lock, run: hold },
  ].filter((action) => action !== false);
}
