import { Button } from "@mantine/core";
import { EyeOff, Inbox, SearchX } from "lucide-react";
import { Link } from "react-router";
import type { FlagStatus } from "@/api/types";
import { FirstSteps } from "@/library/FirstSteps";
import { useRecordings } from "@/library/queries";
import { useSources } from "@/sources/queries";
import { Empty, Loaded } from "@/ui/states";

function NothingToReview() {
  const unread = !!useRecordings({ flagged: "unread", limit: 1 }).data?.length;
  const action = (
    <Button component={Link} to={unread ? "/library?flagged=unread" : "/library"} variant="default">
      {unread ? "Show those recordings" : "Open the library"}
    </Button>
  );
  return (
    <Empty icon={unread ? EyeOff : Inbox} title="Nothing to review" action={action}>
      New alerts appear here as soon as they are raised.
      {unread && " In some recordings no group could be read, so Mien cannot say what happened in them."}
    </Empty>
  );
}

export function EmptyQueue({ status, inSpan }: { status: FlagStatus; inSpan: boolean }) {
  const sources = useSources();
  if (inSpan) {
    return (
      <Empty icon={SearchX} title={`No ${status} alerts at that time`}>
        Try a wider time range, or clear the filters.
      </Empty>
    );
  }
  if (status !== "open") {
    return (
      <Empty icon={Inbox} title={`No ${status} alerts`}>
        Alerts are listed here once a reviewer has {status} them.
      </Empty>
    );
  }
  return (
    <Loaded query={sources}>
      {(all) => (all.some((source) => source.recordings) ? <NothingToReview /> : <FirstSteps />)}
    </Loaded>
  );
}
