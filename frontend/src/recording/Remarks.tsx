import { Alert, Progress } from "@mantine/core";
import { CircleAlert, Info } from "lucide-react";
import type { Recording } from "@/api/types";
import type { Keeping } from "@/privacy/keeping";
import { dayAndTime, elapsed } from "@/time/format";
import { count } from "@/ui/words";

/** What a reader must know before trusting the results: that they are partial, and why. Also a hold. */
export function Remarks({ recording, hold }: { recording: Recording; hold?: Keeping["hold"] }) {
  const { status, kind, error, truncated, left_out, analysed_until, progress } = recording;
  const remarks = [
    hold && `On hold since ${dayAndTime(hold.at)}, by ${hold.by}: ${hold.reason}`,
    status === "cancelled" && `The analysis was cancelled at ${elapsed(analysed_until)}.`,
    truncated && "This file was cut short. The part that exists is analysed.",
    left_out.length > 0 && `${count(left_out.length, "file was", "files were")} left out of this sequence.`,
    ...left_out.map(({ name, error }) => `${name}: ${error}`),
  ].filter(Boolean);
  return (
    <>
      {status === "running" && <Progress value={100 * progress} size={3} my={-7.5} aria-label="Analysis" />}
      {error && kind && (
        <Alert icon={<CircleAlert />} color="red" py={8}>
          {error}
        </Alert>
      )}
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
