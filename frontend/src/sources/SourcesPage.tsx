import { Box, Group, Paper, Text } from "@mantine/core";
import { Cctv, TriangleAlert } from "lucide-react";
import { Link, useNavigate } from "react-router";
import { useRole } from "@/account/session";
import type { Source } from "@/api/types";
import { Health } from "@/live/Health";
import { Page } from "@/ui/Page";
import { Picture } from "@/ui/Picture";
import rows from "@/ui/Rows.module.css";
import { Empty, Loaded } from "@/ui/states";
import { useAddress } from "@/ui/useAddress";
import { count, dotted, percent } from "@/ui/words";
import { AddSource } from "./AddSource";
import { GroupFilter } from "./GroupFilter";
import { AddMany } from "./many/AddMany";
import { useSources } from "./queries";

function SourceRow({ source }: { source: Source }) {
  const { id, latest_recording, open_alerts } = source;
  const facts = [
    source.group,
    count(source.recordings, "recording"),
    `sensitivity ${percent(source.sensitivity)}`,
    `groups of ${source.group_size} or more`,
    source.ignored_zones.length && count(source.ignored_zones.length, "ignored zone"),
    source.folder && (source.folder.error ? "watched folder has a problem" : "watches a folder"),
  ];
  return (
    <Group component="li" className={rows.row} p="sm" wrap="nowrap">
      <Picture
        path={latest_recording ? `/recordings/${latest_recording}/thumbnail.jpg` : null}
        alt=""
        w={96}
        flex="none"
      />
      <Group flex={1} gap="4px 16px" miw={0}>
        <Box flex="1 1 240px" miw={0}>
          <Text fw={500} truncate>
            <Link to={`/sources/${id}`} className={rows.cover}>
              {source.name}
            </Link>
          </Text>
          <Text size="xs" c="dimmed">
            {dotted(facts)}
          </Text>
        </Box>
        {source.camera && <Health camera={source.camera} />}
        {open_alerts > 0 && (
          <Group gap={6} fz="sm" fw={500} c="var(--mien-alert)">
            <TriangleAlert /> {count(open_alerts, "open alert")}
          </Group>
        )}
      </Group>
    </Group>
  );
}

export default function SourcesPage() {
  const navigate = useNavigate();
  const [{ group }] = useAddress();
  const isAdmin = useRole()("admin");
  const actions = (
    <>
      <GroupFilter />
      {isAdmin && <AddSource label="Add a source" onAdded={({ id }) => navigate(`/sources/${id}`)} />}
      {isAdmin && <AddMany />}
    </>
  );
  return (
    <Page title="Sources" about="Cameras and places, each with its own settings" actions={actions}>
      <Paper withBorder style={{ overflow: "hidden" }}>
        <Loaded query={useSources()}>
          {(sources) =>
            sources.length ? (
              <ul className={rows.rows} aria-label="Sources">
                {sources
                  .filter((source) => !group || source.group === group)
                  .map((source) => (
                    <SourceRow key={source.id} source={source} />
                  ))}
              </ul>
            ) : (
              <Empty icon={Cctv} title="You have no sources">
                Ask an administrator for access to a source.
              </Empty>
            )
          }
        </Loaded>
      </Paper>
    </Page>
  );
}
