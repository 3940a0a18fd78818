import { Button, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { type FormEvent, useState } from "react";
import { useRole, useSession } from "@/account/session";
import type { Recording, Schemas } from "@/api/types";
import { useChangeRecording } from "@/library/queries";
import { sourceOptions, useSources } from "@/sources/queries";
import { dayAndTime, inputValue } from "@/time/format";
import { fileSize } from "@/ui/words";

export function DetailsForm({ recording, onSaved }: { recording: Recording; onSaved: () => void }) {
  const { mutate, isPending } = useChangeRecording(recording.id);
  // Only what was touched is sent, which spares a start time its fractions of a second.
  const [changes, setChanges] = useState<Schemas["PatchedRecordingRequest"]>({});
  const shown = { ...recording, started_at: recording.started_at && inputValue(recording.started_at), ...changes };
  const zone = useSession().data?.time_zone;
  const sources = useSources().data ?? [];
  const disabled = !useRole()("reviewer");

  function onSubmit(event: FormEvent) {
    event.preventDefault();
    mutate(changes, { onSuccess: onSaved });
  }

  return (
    <Stack component="form" onSubmit={onSubmit} gap="sm">
      <TextInput
        label="Name"
        required
        disabled={disabled}
        maxLength={255}
        value={shown.name}
        onChange={({ target }) => setChanges({ ...changes, name: target.value })}
      />
      <NativeSelect
        label="Source"
        disabled={disabled}
        data={sourceOptions(sources)}
        value={shown.source}
        onChange={({ target }) => setChanges({ ...changes, source: Number(target.value) })}
      />
      <TextInput
        type="datetime-local"
        step={1}
        max="9999-12-31T23:59:59"
        label="Start time"
        description={`The camera's clock at the first frame, in ${zone}. If you leave it empty, times count from 0:00.`}
        data-autofocus
        disabled={disabled}
        value={shown.started_at ?? ""}
        onChange={({ target }) => setChanges({ ...changes, started_at: target.value || null })}
      />
      <Text size="xs" c="dimmed">
        {fileSize(recording.size)}, uploaded by {recording.uploaded_by} on {dayAndTime(recording.created_at)}
        <br />
        {recording.model && `Model: ${recording.model}`}
        <br />
        SHA-256: {recording.sha256}
      </Text>
      {!disabled && (
        <Button type="submit" loading={isPending}>
          Save
        </Button>
      )}
    </Stack>
  );
}
