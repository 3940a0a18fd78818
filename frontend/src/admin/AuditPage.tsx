import { Anchor, Button, Group, NativeSelect, Paper, Text } from "@mantine/core";
import { Download, SearchX, X } from "lucide-react";
import { Link } from "react-router";
import { API, withQuery } from "@/api/client";
import { dayAndTime } from "@/time/format";
import { DayInputs, SearchBox } from "@/ui/filters";
import { MoreRows } from "@/ui/MoreRows";
import { Page } from "@/ui/Page";
import rows from "@/ui/Rows.module.css";
import { Empty, Loaded } from "@/ui/states";
import { useAddress } from "@/ui/useAddress";
import classes from "./AuditPage.module.css";
import { type Entry, useEntries } from "./queries";

const FILTERS = ["search", "action", "recording", "after", "before"];
const ACTIONS: Record<Entry["action"], string> = {
  viewed: "Viewed",
  exported: "Exported",
  judged: "Judged",
  added: "Added",
  changed: "Changed",
  deleted: "Deleted",
  ran: "Ran",
  began: "Began",
  signed_in: "Signed in",
  signed_out: "Signed out",
  wrong_password: "Wrong password",
  refused: "Refused",
};
const OPTIONS = Object.entries({ "": "Any action", ...ACTIONS }).map(([value, label]) => ({ value, label }));

function Subject({ entry: { kind, subject, subject_id } }: { entry: Entry }) {
  if (kind !== "recording") return <>{subject ? `${kind} “${subject}”` : `${kind} ${subject_id}`}</>;
  return (
    <Anchor component={Link} to={`?recording=${subject_id}`} title="Show its whole history" inherit underline="always">
      {subject}
    </Anchor>
  );
}

function EntryRow({ entry }: { entry: Entry }) {
  const { at, actor, action, detail, address } = entry;
  const grave = ["deleted", "wrong_password", "refused"].includes(action);
  return (
    <li className={`${rows.row} ${classes.entry}`}>
      <time dateTime={at} className={`${classes.quiet} ${classes.time}`}>
        {dayAndTime(at)}
      </time>
      <Text span inherit fw={500} className={classes.actor}>
        {actor}
      </Text>
      <span className={classes.what}>
        <Text span inherit fw={500} c={grave ? "var(--mien-alert)" : undefined}>
          {ACTIONS[action]}
        </Text>{" "}
        <Subject entry={entry} /> <span className={classes.quiet}>{detail}</span>
      </span>
      <span className={`${classes.quiet} ${classes.address}`}>{address}</span>
    </li>
  );
}

export default function AuditPage() {
  const [address, change] = useAddress();
  const filters = Object.fromEntries(FILTERS.filter((name) => address[name]).map((name) => [name, address[name]]));
  const list = useEntries(filters);
  const table = withQuery(`${API}/audit.csv`, filters);
  const download = (
    <Button size="xs" variant="default" leftSection={<Download />} component="a" href={table} download>
      Export (CSV)
    </Button>
  );
  return (
    <Page title="Audit log" about="Who viewed, exported, judged, changed or deleted what" actions={download}>
      <Group gap={6} role="search">
        <SearchBox label="Search names and details" />
        <NativeSelect
          size="xs"
          aria-label="Action"
          data={OPTIONS}
          value={address.action ?? ""}
          onChange={({ target }) => change({ action: target.value })}
        />
        <DayInputs />
        {address.recording && (
          <Button size="xs" variant="light" rightSection={<X />} onClick={() => change({ recording: null })}>
            Only recording {address.recording}
          </Button>
        )}
      </Group>
      <Paper withBorder style={{ overflow: "hidden" }}>
        <Loaded query={list}>
          {(entries) =>
            entries.length ? (
              <ul className={rows.rows} aria-label="Entries">
                {entries.map((entry) => (
                  <EntryRow key={entry.id} entry={entry} />
                ))}
              </ul>
            ) : (
              <Empty icon={SearchX} title="No entry matches">
                Try other words, or other days.
              </Empty>
            )
          }
        </Loaded>
        <MoreRows list={list} />
      </Paper>
    </Page>
  );
}
