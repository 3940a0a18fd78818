import { Button, Group, Paper, SegmentedControl, SimpleGrid, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChartNoAxesGantt, Download, Grid3x3 } from "lucide-react";
import { Link } from "react-router";
import { api, API, dataOf, withQuery } from "@/api/client";
import type { Schemas } from "@/api/types";
import { overviewQuery } from "@/site/queries";
import site from "@/site/Site.module.css";
import { Undated } from "@/site/Undated";
import { useSources } from "@/sources/queries";
import { SourceFilter } from "@/sources/SourceFilter";
import { SpanInputs } from "@/ui/filters";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { useAddress } from "@/ui/useAddress";
import { count, percent } from "@/ui/words";
import { Heatmap } from "./Heatmap";
import { duration, type Figures, isEmpty, MEASURES } from "./measures";

const PERIODS = [
  { value: "hour_of_day", label: "By hour" },
  { value: "day", label: "By day" },
];
const MINUTE = 60_000;
const days = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });

const daysOf = ({ after, before }: Schemas["Trends"]) => days.formatRange(new Date(after), new Date(before));

function Totals({ total }: { total: Figures }) {
  const judged = total.confirmed + total.dismissed;
  const facts = [
    ["Footage", duration(total.footage_seconds), "filmed or watched live"],
    [
      "Coverage",
      percent(total.coverage_group ?? 0),
      `had a readable group, and ${percent(total.coverage_faces ?? 0)} a readable face`,
    ],
    ["Alerts", total.alerts.toLocaleString(), `${(total.alerts - judged).toLocaleString()} still open`],
    ["Confirmed", judged ? percent(total.confirmed_share ?? 0) : "–", `of ${count(judged, "judged alert")}`],
  ];
  return (
    <SimpleGrid cols={{ base: 2, sm: 4 }} spacing="sm">
      {facts.map(([name, figure, remark]) => (
        <Paper key={name} role="group" aria-label={name} withBorder p="sm">
          <Text size="xs" c="dimmed" fw={500}>
            {name}
          </Text>
          <Text fz={24} fw={650} lh={1.3}>
            {figure}
          </Text>
          <Text size="xs" c="dimmed">
            {remark}
          </Text>
        </Paper>
      ))}
    </SimpleGrid>
  );
}

export default function TrendsPage() {
  const [{ after, before, source, by: period, show = "" }, change] = useAddress();
  const by = period === "day" ? "day" : "hour_of_day";
  const shown = Object.hasOwn(MEASURES, show) ? show : "alerts";
  const chosen = { after, before, sources: source };
  const trends = useQuery({
    queryKey: ["site", "trends", chosen, by],
    queryFn: () => dataOf(api.GET("/api/v1/site/trends/", { params: { query: { ...chosen, by } } })),
    placeholderData: keepPreviousData,
    refetchInterval: MINUTE,
  });
  const undated = useQuery(overviewQuery).data?.undated ?? 0;
  const sources = useSources().data;
  const nameOf = (id: number) => sources?.find((source) => source.id === id)?.name ?? "";
  const file = withQuery(`${API}/site/trends.csv`, { ...chosen, by: by === "day" ? by : null });
  const actions = (
    <>
      <Button component="a" href={file} download variant="default" size="xs" leftSection={<Download />}>
        Export CSV
      </Button>
      <Button component={Link} to="/timeline" variant="default" size="xs" leftSection={<ChartNoAxesGantt />}>
        Timeline
      </Button>
    </>
  );

  return (
    <Page
      title="Trends"
      about={
        <div className={site.about}>
          {trends.data && `${daysOf(trends.data)}.`} <Undated recordings={undated} />
        </div>
      }
      actions={actions}
    >
      <Group gap="xs">
        <SourceFilter />
        <SpanInputs withTime={false} />
        <SegmentedControl
          size="xs"
          aria-label="Columns"
          data={PERIODS}
          value={by}
          onChange={(by) => change({ by: by === "day" && by })}
        />
      </Group>
      <Loaded query={trends}>
        {(trends) =>
          !isEmpty(trends.site.total) ? (
            <>
              <Totals total={trends.site.total} />
              <Paper component="section" aria-label="Trends by source" withBorder>
                <Group gap="xs" p="sm">
                  <SegmentedControl
                    size="xs"
                    aria-label="Measure"
                    data={Object.entries(MEASURES).map(([value, { label }]) => ({ value, label }))}
                    value={shown}
                    onChange={(show) => change({ show })}
                  />
                  <Text size="sm" c="dimmed">
                    {MEASURES[shown].about}
                  </Text>
                </Group>
                <Heatmap trends={trends} measure={MEASURES[shown]} nameOf={nameOf} />
                <Text className={site.legend} size="xs" c="dimmed">
                  <i className={site.hatched} /> No group could be read, so no alert could be raised. An empty cell has
                  no footage.
                </Text>
              </Paper>
            </>
          ) : (
            <Empty icon={Grid3x3} title="No footage on these days">
              Trends come from live cameras, and from recordings with a start time.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
