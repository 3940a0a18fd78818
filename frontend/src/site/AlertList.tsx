import { Anchor, Badge, Group, Paper, Text, Title, UnstyledButton } from "@mantine/core";
import { memo, useState } from "react";
import { Link } from "react-router";
import { withQuery } from "@/api/client";
import type { Schemas } from "@/api/types";
import { Expression } from "@/faces/Expression";
import { AddToIncident } from "@/incidents/AddToIncident";
import type { Span } from "@/timeline/span";
import { Loaded } from "@/ui/states";
import { useStorePart } from "@/ui/store";
import { capitalised, count } from "@/ui/words";
import { dayOf, secondsOf, spanInWords, timeOf } from "./clock";
import { MarkList, type PlacedMark, useCurrentMark } from "./Marks";
import type { Together } from "./paint";
import type { Alert, useAlerts } from "./queries";
import { useSite } from "./site";
import classes from "./Site.module.css";
import { useJumps } from "./useJumps";

const SHOWN_AT_ONCE = 15;
/** For how long around its alerts a cluster counts as the one that is playing. */
const NEAR = 10;

const extentOf = (alerts: Alert[]): Together => ({
  sources: [...new Set(alerts.map(({ source }) => source))],
  start: secondsOf(alerts[0].started_at),
  end: secondsOf(alerts[alerts.length - 1].started_at),
});

const delayInWords = (seconds: number) => (seconds < 0.5 ? "same time" : `${Math.round(seconds)} s later`);

/** None if the list is cut short, since marking only the latest would say that the others came alone. */
export function togetherAmong({ clusters, count: total }: Schemas["SiteAlerts"]): Together[] {
  if (clusters.flatMap(({ alerts }) => alerts).length < total) return [];
  return clusters.map(({ alerts }) => extentOf(alerts)).filter(({ sources }) => sources.length > 1);
}

const Cluster = memo(function Cluster({
  alerts,
  isCurrent,
  withKey,
}: {
  alerts: Alert[];
  isCurrent: boolean;
  withKey: boolean;
}) {
  const { nameOf } = useSite();
  const { playAlerts } = useJumps();
  const { start, sources } = extentOf(alerts);
  return (
    <li className={classes.cluster} aria-current={isCurrent}>
      <UnstyledButton className={classes.clusterButton} onClick={() => playAlerts(alerts)}>
        <Text span fw={650}>
          {timeOf(start)}
        </Text>
        <Text span size="xs" c="dimmed" flex={1}>
          {dayOf(start)}
        </Text>
        {sources.length > 1 && (
          <Badge component="span" c="var(--mien-alert)" fw={600}>
            {sources.length} cameras together
          </Badge>
        )}
      </UnstyledButton>
      {alerts.map((alert, place) => (
        <Group key={alert.id} gap="0 8px" fz="xs" c="dimmed" mt={2}>
          <Anchor
            component={Link}
            to={withQuery(`/recordings/${alert.recording}`, { t: alert.raised_at, flag: alert.id })}
            className={classes.alertLink}
            title={alert.sentence}
          >
            {nameOf(alert.source)}
          </Anchor>
          <Expression name={alert.expression} />
          {place > 0 && <span>{delayInWords(secondsOf(alert.started_at) - start)}</span>}
          {alert.status !== "open" && (
            <Text span inherit ml="auto" fw={500}>
              {capitalised(alert.status ?? "")}
            </Text>
          )}
        </Group>
      ))}
      {isCurrent && (
        <Group mt={6} pos="relative">
          <AddToIncident flags={alerts} withKey={withKey} />
        </Group>
      )}
    </li>
  );
});

function Clusters({ clusters, count: total, marks }: Schemas["SiteAlerts"] & { marks: PlacedMark[] }) {
  const currentMark = useCurrentMark(marks);
  const extents = clusters.map(({ alerts }) => extentOf(alerts));
  const current = useStorePart(useSite().clock, ({ t }) =>
    extents.findIndex(({ start, end }) => start - NEAR <= t && t <= end + NEAR),
  );
  const [most, setMost] = useState(SHOWN_AT_ONCE);
  const older = total - clusters.slice(0, most).flatMap(({ alerts }) => alerts).length;
  return (
    <div className={classes.clusters}>
      <MarkList marks={marks} current={currentMark} />
      <ul aria-label="Alerts in view">
        {clusters.slice(0, most).map(({ alerts }, place) => (
          <Cluster key={alerts[0].id} alerts={alerts} isCurrent={place === current} withKey={!currentMark} />
        ))}
      </ul>
      <Text size="xs" c="dimmed" p="sm" hidden={total > 0 && !older}>
        {!total && "No alerts in this period. Where a row is hatched or empty, no alert could have been raised."}
        {older > 0 && most < clusters.length && (
          <Anchor component="button" inherit onClick={() => setMost(Infinity)}>
            Show earlier alerts
          </Anchor>
        )}
        {older > 0 && most >= clusters.length && `Zoom in or pan back for ${count(older, "earlier alert")}.`}
      </Text>
    </div>
  );
}

/** The alerts in view, with those that are close in time as one entry. */
export function AlertList({
  span,
  alerts,
  marks,
}: {
  span: Span;
  alerts: ReturnType<typeof useAlerts>;
  marks: PlacedMark[];
}) {
  return (
    <Paper component="section" aria-label="Alerts" className={classes.alerts} withBorder>
      <div className={classes.alertsHead}>
        <Title order={2}>{alerts.data?.count ? count(alerts.data.count, "alert") : "Alerts"}</Title>
        <Text size="xs" c="dimmed" data-testid="shown-span">
          {spanInWords(span)}
        </Text>
      </div>
      <Loaded query={alerts}>{(found) => <Clusters {...found} marks={marks} />}</Loaded>
    </Paper>
  );
}
