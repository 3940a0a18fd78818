import { Button, Paper } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ChartNoAxesGantt, Grid3x3, Images } from "lucide-react";
import { useEffect, useState } from "react";
import { Link, useLocation } from "react-router";
import { useSession } from "@/account/session";
import { withQuery } from "@/api/client";
import type { Schemas, Source } from "@/api/types";
import { GroupFilter } from "@/sources/GroupFilter";
import { useSources } from "@/sources/queries";
import type { Viewport } from "@/timeline/viewport";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { useAddress } from "@/ui/useAddress";
import { AlertList, togetherAmong } from "./AlertList";
import { Cameras } from "./Cameras";
import { Chart } from "./Chart";
import { iso } from "./clock";
import { GoTo } from "./GoTo";
import { Legend } from "./Legend";
import { MarkButton, useMarksIn } from "./Marks";
import { overviewQuery, useAlerts } from "./queries";
import { SiteContext, useNewSite, useSite } from "./site";
import classes from "./Site.module.css";
import { Toolbar } from "./Toolbar";
import { Undated } from "./Undated";

const SETTLING = 200;

/** The view once a pan has paused, since lists and links need not follow each frame. */
function useSettled(viewport: Viewport) {
  const [span, setSpan] = useState(viewport.get);
  useEffect(() => viewport.subscribeSettled(() => setSpan(viewport.get()), SETTLING), [viewport]);
  return span;
}

function Workspace({ undated }: { undated: number }) {
  const { viewport, ids } = useSite();
  const span = useSettled(viewport);
  const alerts = useAlerts(span, ids);
  const marks = useMarksIn(span);
  const together = alerts.data ? togetherAmong(alerts.data) : [];
  const storyboard = withQuery("/storyboard", { from: iso(span.start), to: iso(span.end), sources: ids.join() });
  const zone = useSession().data?.time_zone.replaceAll("_", " ");
  const actions = (
    <>
      <GoTo />
      <GroupFilter />
      <MarkButton />
      <Button component={Link} to={storyboard} variant="default" size="xs" leftSection={<Images />}>
        Storyboard
      </Button>
      <Button component={Link} to="/trends" variant="default" size="xs" leftSection={<Grid3x3 />}>
        Trends
      </Button>
    </>
  );
  return (
    <Page
      title="Timeline"
      about={
        <div className={classes.about}>
          Times are in the site's time zone ({zone}). <Undated recordings={undated} />
        </div>
      }
      actions={actions}
      width={2400}
    >
      <div className={classes.workspace}>
        <Cameras />
        <Paper component="section" aria-label="Site timeline" className={classes.timeline} withBorder>
          <Toolbar />
          <Chart together={together} marked={marks} />
          <Legend />
        </Paper>
        <AlertList span={span} alerts={alerts} marks={marks} />
      </div>
    </Page>
  );
}

function SiteView({ sources, overview }: { sources: Source[]; overview: Schemas["Site"] }) {
  const [{ group }] = useAddress();
  const rows = sources.filter((source) => !group || source.group === group);
  return (
    <SiteContext value={useNewSite(rows, overview.latest)}>
      <Workspace undated={overview.undated} />
    </SiteContext>
  );
}

function NoFootage({ undated }: { undated: number }) {
  return (
    <Page title="Timeline" about={<Undated recordings={undated} />}>
      <Empty icon={ChartNoAxesGantt} title="No footage with a start time yet">
        Drop a recorder's export here, or connect a camera. Each source gets a row, on which you can find any moment by
        its time of day.
      </Empty>
    </Page>
  );
}

export default function SitePage() {
  const [sources, overview] = [useSources(), useQuery(overviewQuery)];
  // The view is read from the address once, so a link to another view starts the page afresh.
  const { key } = useLocation();
  return (
    <Loaded query={overview}>
      {(overview) =>
        overview.latest ? (
          <Loaded query={sources}>{(sources) => <SiteView key={key} sources={sources} overview={overview} />}</Loaded>
        ) : (
          <NoFootage undated={overview.undated} />
        )
      }
    </Loaded>
  );
}
