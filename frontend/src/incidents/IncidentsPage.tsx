import { Box, Paper, SegmentedControl, Text } from "@mantine/core";
import { FolderOpen } from "lucide-react";
import { Link } from "react-router";
import { dayAndTime } from "@/time/format";
import { MoreRows } from "@/ui/MoreRows";
import { Page } from "@/ui/Page";
import rows from "@/ui/Rows.module.css";
import { Empty, Loaded } from "@/ui/states";
import { useAddress } from "@/ui/useAddress";
import { capitalised, count, dotted } from "@/ui/words";
import { type IncidentState, useIncidents } from "./queries";

const STATES: IncidentState[] = ["open", "closed"];

export default function IncidentsPage() {
  const [address, change] = useAddress();
  const state = STATES.find((state) => state === address.state) ?? "open";
  const list = useIncidents(state);
  const filter = (
    <SegmentedControl
      size="xs"
      bg="light-dark(#e7eaef, #191c23)"
      aria-label="State"
      value={state}
      onChange={(state) => change({ state })}
      data={STATES.map((value) => ({ value, label: capitalised(value) }))}
    />
  );
  return (
    <Page title="Incidents" about="Alerts and marks that belong together, the newest first" actions={filter}>
      <Paper withBorder style={{ overflow: "clip" }}>
        <Loaded query={list}>
          {(incidents) =>
            incidents.length ? (
              <ul className={rows.rows} aria-label="Incidents">
                {incidents.map(({ id, name, started_at, source_names, flags, marks, by, exported_at }) => (
                  <Box component="li" key={id} className={rows.row} p="sm">
                    <Link to={`/incidents/${id}`} className={rows.cover}>
                      <Text span fw={500} style={{ overflowWrap: "anywhere" }}>
                        <bdi>{name}</bdi>
                      </Text>
                    </Link>
                    <Text size="xs" c="dimmed">
                      {dotted([
                        started_at && dayAndTime(started_at),
                        ...source_names,
                        count(flags.length, "alert"),
                        count(marks.length, "mark"),
                        `opened by ${by}`,
                        exported_at && "exported",
                      ])}
                    </Text>
                  </Box>
                ))}
              </ul>
            ) : (
              <Empty icon={FolderOpen} title={`No ${state} incidents`}>
                To start one, select an alert in the queue and press “Add to a new incident”.
              </Empty>
            )
          }
        </Loaded>
        <MoreRows list={list} />
      </Paper>
    </Page>
  );
}
