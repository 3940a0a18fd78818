import { Button, Checkbox, Group, Paper, SegmentedControl } from "@mantine/core";
import { Undo2, X } from "lucide-react";
import { useNavigate } from "react-router";
import { useRole } from "@/account/session";
import { AlarmMenu } from "@/alerts/AlarmMenu";
import { SnoozedSources } from "@/alerts/Snooze";
import type { FlagStatus } from "@/api/types";
import { FlagPicture, MOMENTS } from "@/flags/FlagPicture";
import { FlagRow } from "@/flags/FlagRow";
import { FlagSummary } from "@/flags/FlagSummary";
import { useFlags } from "@/flags/queries";
import { useStatusOf, useUndo, useVerdictShortcuts } from "@/flags/verdicts";
import { linkTo, placeAndTime } from "@/flags/wording";
import { MoreRows } from "@/ui/MoreRows";
import { Page } from "@/ui/Page";
import rows from "@/ui/Rows.module.css";
import { useOneColumn } from "@/ui/screens";
import { useShortcuts } from "@/ui/shortcuts";
import { singleClick } from "@/ui/singleClick";
import { Loaded } from "@/ui/states";
import { TickBar } from "@/ui/TickBar";
import { useAddress } from "@/ui/useAddress";
import { capitalised } from "@/ui/words";
import { AlertDetails } from "./AlertDetails";
import { EmptyQueue } from "./EmptyQueue";
import { type Order, ORDERS, QueueFilters } from "./QueueFilters";
import { useSelection } from "./useSelection";
import { useTicks } from "./useTicks";

const STATUSES: FlagStatus[] = ["open", "confirmed", "dismissed"];
const JUDGED_MEANWHILE = "This alert was judged while you had it open. It stays here while you write a comment.";

export default function QueuePage() {
  const [address, change] = useAddress();
  const status = STATUSES.find((status) => status === address.status) ?? "open";
  const usualOrder = status === "open" ? "serious" : "latest";
  const order = (Object.keys(ORDERS) as Order[]).find((order) => order === address.order) ?? usualOrder;
  const { group, after, before } = address;
  const filters = { status, order, group, after, before, source: Number(address.source) || undefined };
  const list = useFlags({ alert: true, ...filters });
  const statusOf = useStatusOf();
  const listed = list.data?.filter((flag) => statusOf(flag) === status) ?? [];
  const wide = !useOneColumn();
  const navigate = useNavigate();
  const { alerts, selected, place, lingers, select, bringBack, letGo, give } = useSelection(
    listed,
    status,
    JSON.stringify(filters),
  );
  const ticks = useTicks(listed, letGo);
  const canTick = useRole()("reviewer") && status === "open";
  const { undo, canUndo } = useUndo((flag) => flag.status === status && bringBack(flag));
  const notice = lingers && selected?.status !== status ? JUDGED_MEANWHILE : undefined;

  useShortcuts("Queue", [
    { keys: ["j", "ArrowDown"], label: "Next alert", run: () => select(place + 1), repeats: true },
    { keys: ["k", "ArrowUp"], label: "Previous alert", run: () => select(place - 1), repeats: true },
    ...useVerdictShortcuts(give, undo),
    ...(canTick
      ? [{ keys: ["x"], label: "Select it, to dismiss several", run: () => selected && ticks.toggle(selected) }]
      : []),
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
      about={status === "open" ? "Alerts to confirm or dismiss" : `${capitalised(status)} alerts`}
      actions={actions}
    >
      <SnoozedSources />
      <QueueFilters order={order} />
      <Group align="start" gap="sm" wrap="nowrap">
        <Paper withBorder flex={1} miw={0} style={{ overflow: "clip" }}>
          {canTick && listed.length > 0 && (
            <TickBar noun="alert" ticked={ticks.ticked.length} all={ticks.all} onToggleAll={ticks.toggleAll}>
              <Button size="compact-sm" variant="default" leftSection={<X />} onClick={singleClick(ticks.dismiss)}>
                Dismiss {ticks.ticked.length.toLocaleString()}
              </Button>
            </TickBar>
          )}
          <Loaded query={list}>
            {() =>
              alerts.length || list.hasNextPage ? (
                <ul className={rows.rows} aria-label="Alerts">
                  {alerts.map((flag, place) => (
                    <FlagRow
                      key={flag.id}
                      selected={flag === selected}
                      onSelect={() => select(place)}
                      tick={
                        canTick && (
                          <Checkbox
                            size="xs"
                            pl="sm"
                            pt="sm"
                            aria-label={`Select ${placeAndTime(flag)}`}
                            checked={ticks.has(flag)}
                            onChange={() => ticks.toggle(flag)}
                          />
                        )
                      }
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
                <EmptyQueue status={status} inSpan={!!(after || before)} />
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
