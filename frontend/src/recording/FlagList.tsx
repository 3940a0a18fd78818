import { Stack } from "@mantine/core";
import { Check, EyeOff, Hourglass } from "lucide-react";
import type { Flag, FlagStatus } from "@/api/types";
import { withoutAlerts } from "@/library/withoutAlerts";
import { ExportClipButton, PreviewClipButton } from "@/clips/dialogs";
import { AddToIncident } from "@/incidents/AddToIncident";
import { FlagEvidence } from "@/flags/FlagEvidence";
import { FlagRow } from "@/flags/FlagRow";
import { FlagSummary } from "@/flags/FlagSummary";
import { useFlag, useFlags } from "@/flags/queries";
import { VerdictForm } from "@/flags/VerdictForm";
import { useJudge, useUndo, useVerdictShortcuts } from "@/flags/verdicts";
import { moment } from "@/time/format";
import { MoreRows } from "@/ui/MoreRows";
import rows from "@/ui/Rows.module.css";
import { useShortcuts } from "@/ui/shortcuts";
import { Empty, Loaded } from "@/ui/states";
import { useAddress } from "@/ui/useAddress";
import { useOneColumn } from "@/ui/screens";
import { useReview } from "./review";

function NoFlags({ alerts }: { alerts: boolean }) {
  const { complete, coverage } = useReview().recording;
  const what = alerts ? "alerts" : "notes";
  if (!complete) {
    return (
      <Empty icon={Hourglass} title={`No ${what} so far`}>
        Only a part of this recording has been analysed.
      </Empty>
    );
  }
  if (alerts || !coverage) {
    const { icon, title } = withoutAlerts(coverage);
    const unread = coverage?.level === "none";
    return (
      <Empty icon={icon} title={unread ? "Mien cannot say what happened" : title}>
        {coverage?.sentence}
        {coverage && !unread && " No group of readable faces showed a sudden or strong negative expression."}
      </Empty>
    );
  }
  return coverage.faces ? (
    <Empty icon={Check} title="No notes">
      No readable face showed a sudden, strong or inconsistent expression.
    </Empty>
  ) : (
    <Empty icon={EyeOff} title="No face could be read" />
  );
}

function FlagDetails({ flag, onGive }: { flag: Flag; onGive: (status: FlagStatus) => void }) {
  const { recording, showFace } = useReview();
  return (
    <Stack gap="sm">
      <VerdictForm flag={flag} onGive={onGive} pinned={useOneColumn()} />
      <FlagEvidence flag={flag} onFace={showFace} />
      {recording.kind === "video" && <ExportClipButton flag={flag} />}
      <PreviewClipButton flag={flag} />
      <AddToIncident flags={[flag]} withKey />
    </Stack>
  );
}

/** A recording's flags on groups, or on single people. While `hidden`, its keys still go to a flag. */
export function FlagList({ alerts, hidden }: { alerts: boolean; hidden: boolean }) {
  const { recording, flag: selectedId, showFlag, playhead } = useReview();
  const list = useFlags({ recording: recording.id, alert: alerts, order: "time" });
  const linked = useFlag(selectedId);
  // In one column, a link to a flag opens on the video, with the buttons pinned beneath it.
  const [{ flag: opened }] = useAddress();
  const oneColumn = useOneColumn();
  const listed = list.data ?? [];
  // A link or the timeline can select a flag beyond the pages that are loaded.
  const flags = linked?.alert === alerts && !listed.some(({ id }) => id === linked.id) ? [...listed, linked] : listed;
  const place = flags.findIndex(({ id }) => id === selectedId);

  const show = (flag?: Flag) => flag && showFlag(flag.id, flag.raised_at);
  const give = useJudge(flags[place]);
  const { undo } = useUndo((flag) => flag.recording === recording.id && show(flag));

  useShortcuts("Flags", [
    {
      keys: ["j"],
      label: "Next flag",
      run: () => show(place < 0 ? flags.find(({ end }) => end >= playhead.t) : flags[place + 1]),
    },
    {
      keys: ["k"],
      label: "Previous flag",
      run: () => show(place < 0 ? flags.findLast(({ start }) => start <= playhead.t) : flags[place - 1]),
    },
    ...useVerdictShortcuts((status) => hidden || give(status), undo),
  ]);

  if (hidden) return null;
  const when = ({ start, end }: Flag) =>
    recording.kind === "photo" ? null : [start, end].map((t) => moment(t, recording.started_at)).join(" – ");
  return (
    <Loaded query={list}>
      {() => (
        <>
          <ul className={rows.rows}>
            {flags.map((flag) => (
              <FlagRow
                key={flag.id}
                selected={flag.id === selectedId}
                staysPut={oneColumn && flag.id === Number(opened)}
                onSelect={() => show(flag)}
                summary={<FlagSummary flag={flag}>{when(flag)}</FlagSummary>}
                details={<FlagDetails flag={flag} onGive={give} />}
              />
            ))}
          </ul>
          {!flags.length && <NoFlags alerts={alerts} />}
          <MoreRows list={list} />
        </>
      )}
    </Loaded>
  );
}
