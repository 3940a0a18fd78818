import { Button, Group, Paper, SegmentedControl } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { Undo2 } from "lucide-react";
import { useNavigate } from "react-router";
import { AlarmMenu } from "@/alerts/AlarmMenu";
import type { FlagStatus } from "@/api/types";
import { FlagPicture, MOMENTS } from "@/flags/FlagPicture";
import { FlagRow } from "@/flags/FlagRow";
import { FlagSummary } from "@/flags/FlagSummary";
import { useFlags } from "@/flags/queries";
import { useStatusOf, useUndo, useVerdictShortcuts } from "@/flags/verdicts";
import { linkTo, placeAndTime } from "@/flags/wording";
import { GroupFilter } from "@/sources/GroupFilter";
import { SourceFilter } from "@/sources/SourceFilter";
import { MoreRows } from "@/ui/MoreRows";
import { Page } from "@/ui/Page";
import rows from "@/ui/Rows.module.css";
import { useShortcuts } from "@/ui/shortcuts";
import { singleClick } from "@/ui/singleClick";
import { Loaded } from "@/ui/states";
import { useAddress } from "@/ui/useAddress";
import { capitalised } from "@/ui/words";
import { AlertDetails } from "./AlertDetails";
import { EmptyQueue } from "./EmptyQueue";
import { useSelection } from "./useSelection";

const STATUSES: FlagStatus[] = ["open", "confirmed", "dismissed"];
const JUDGED_MEANWHILE = "This alert was judged while you had it open. It stays here while you write a comment.";

export default function QueuePage() {
  const [address, change] = useAddress();
  const status = STATUSES.find((status) => status === address.status) ?? "open";
  const list = useFlags({
    alert: true,
    status,
    order: status === "open" ? "serious" : "newest",
    source: Number(address.source) || undefined,
    group: address.group,
  });
  const statusOf = useStatusOf();
  const listed = list.data?.filter((flag) => statusOf(flag) === status) ?? [];
  const wide = useMediaQuery("(width >= 62em)", true, { getInitialValueInEffect: false });
  const navigate = useNavigate();
  const narrowing = `${address.source} ${address.group}`;
  const { alerts, selected, place, lingers, select, bringBack, give } = useSelection(listed, status, narrowing);
  const { undo, canUndo } = useUndo((flag) => flag.status === status && bringBack(flag));
  const notice = lingers && selected?.status !== status ? JUDGED_MEANWHILE : undefined;

  useShortcuts("Queue", [
    { keys: ["j", "ArrowDown"], label: "Next alert", run: () => select(place + 1), repeats: true },
    { keys: ["k", "ArrowUp"], label: "Previous alert", run: () => select(place - 1), repeats: true },
    ...useVerdictShortcuts(give, undo),
    { keys: ["Enter"], label: "Open in the recording", run: () => selected && navigate(linkTo(selected)) },
  ]);

  const actions = (
    <>
      {canUndo && (
        <Button size="xs" variant="default" leftSection={<Undo2 />} onClick={singleClick(undo)}>
          Undo
        </Button>
      )}
      <AlarmMenu />
      <GroupFilter />
      <SourceFilter />
      <SegmentedControl
        size="xs"
        bg="light-dark(#e7eaef, #191c23)"
        aria-label="Verdict"
        value={status}
        onChange={(status) => change({ status })}
        data={STATUSES.map((value) => ({ value, label: capitalised(value) }))}
      />
    </>
  );

  return (
    <Page
      title="Queue"
      about={
        status === "open"
          ? "Alerts that await a verdict, the most serious first"
          : `${capitalised(status)} alerts, the newest first`
      }
      actions={actions}
    >
      <Group align="start" gap="sm" wrap="nowrap">
        <Paper withBorder flex={1} miw={0} style={{ overflow: "clip" }}>
          <Loaded query={list}>
            {() =>
              alerts.length || list.hasNextPage ? (
                <ul className={rows.rows} aria-label="Alerts">
                  {alerts.map((flag, place) => (
                    <FlagRow
                      key={flag.id}
                      selected={flag === selected}
                      onSelect={() => select(place)}
                      details={!wide && <AlertDetails flag={flag} onGive={give} notice={notice} />}
                      summary={
                        <Group gap="sm" align="start">
                          <Group gap={4} w={{ base: "100%", xs: 244 }} grow>
                            {MOMENTS.map((moment) => (
                              <FlagPicture key={moment} flag={flag} moment={moment} />
                            ))}
                          </Group>
                          <FlagSummary flag={flag}>{placeAndTime(flag)}</FlagSummary>
                        </Group>
                      }
                    />
                  ))}
                </ul>
              ) : (
                <EmptyQueue status={status} />
              )
            }
          </Loaded>
          <MoreRows list={list} />
        </Paper>
        {wide && selected && (
          <Paper
            component="section"
            aria-label="Selected alert"
            withBorder
            p="md"
            w="52%"
            pos="sticky"
            top={60}
            mah="calc(100dvh - 76px)"
            style={{ overflow: "auto" }}
          >
            <AlertDetails apart flag={selected} onGive={give} notice={notice} />
          </Paper>
        )}
      </Group>
    </Page>
  );
}
