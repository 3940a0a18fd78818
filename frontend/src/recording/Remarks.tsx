import { Alert, Button, Group, Progress } from "@mantine/core";
import { CircleAlert, History, Info } from "lucide-react";
import { useRole } from "@/account/session";
import type { Recording } from "@/api/types";
import { useBulkAction } from "@/library/queries";
import type { Keeping } from "@/privacy/keeping";
import { SampleNotice } from "@/sample/Sample";
import { dayAndTime, elapsed } from "@/time/format";
import { count } from "@/ui/words";

function EarlierMethod({ recording }: { recording: Recording }) {
  const { mutate, isPending } = useBulkAction();
  return (
    <Alert icon={<History />} color="gray" py={8} role="note">
      <Group justify="space-between" gap={6}>
        This recording was read by an earlier method. Changing the settings will not change its flags.
        {useRole()("reviewer") && (
          <Button
            size="compact-xs"
            variant="default"
            loading={isPending}
            onClick={() => mutate({ action: "retry", ids: [recording.id] })}
          >
            Analyse again
          </Button>
        )}
      </Group>
    </Alert>
  );
}

/** What a reader must know before trusting the results: that they are partial, and why. Also a hold. */
export function Remarks({ recording, hold }: { recording: Recording; hold?: Keeping["hold"] }) {
  const { status, kind, error, truncated, left_out, analysed_until, progress, coverage, playback_error } = recording;
  const remarks = [
    hold && `On hold since ${dayAndTime(hold.at)}, by ${hold.by}: ${hold.reason}`,
    status === "cancelled" && `The analysis was cancelled at ${elapsed(analysed_until)}.`,
    recording.complete && recording.alerts > 0 && coverage?.level === "partial" && coverage.sentence,
    recording.complete && status !== "done" && "It is being analysed again. These results stay until that is done.",
    recording.video_loss || (playback_error && `The video could not be converted for playback. ${playback_error}`),
    ...recording.remarks,
    truncated && "This file was cut short. The part that exists is analysed.",
    left_out.length > 0 && `${count(left_out.length, "file was", "files were")} left out of this sequence.`,
    ...left_out.map(({ name, error }) => `${name}: ${error}`),
  ].filter(Boolean);
  return (
    <>
      {status === "running" && <Progress value={100 * progress} size={3} my={-7.5} aria-label="Analysis" />}
      {recording.sample && <SampleNotice recording={recording} />}
      {error && kind && (
        <Alert icon={<CircleAlert />} color="red" py={8}>
          {error}
        </Alert>
      )}
      {recording.earlier_method && status === "done" && <EarlierMethod recording={recording} />}
      {remarks.length > 0 && (
        <Alert
          icon={<Info />}
          color="gray"
          py={8}
          role="note"
          styles={{ message: { maxHeight: 120, overflow: "auto", whiteSpace: "pre-line" } }}
        >
          {remarks.join("\n")}
        </Alert>
      )}
    </>
  );
}
