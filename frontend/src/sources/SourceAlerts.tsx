import { Box, Group, Loader, Text } from "@mantine/core";
import { Link } from "react-router";
import type { Source } from "@/api/types";
import { FlagSummary } from "@/flags/FlagSummary";
import { useFlags } from "@/flags/queries";
import { linkTo, placeAndTime } from "@/flags/wording";
import { MoreRows } from "@/ui/MoreRows";
import { Panel } from "@/ui/Panel";
import rows from "@/ui/Rows.module.css";
import { Loaded } from "@/ui/states";
import { count } from "@/ui/words";

/** What the settings raise, so that the effect of a change is seen beside it. */
export function SourceAlerts({ source, saving }: { source: Source; saving: boolean }) {
  const list = useFlags({ source: source.id, alert: true, order: "newest" });
  const state = (
    <Group gap={6} fz="xs" c="dimmed" role="status">
      {saving || source.updating ? (
        <>
          <Loader size={12} color="gray" /> Updating {count(source.updating || source.recordings, "recording")}
        </>
      ) : (
        `${source.open_alerts} open`
      )}
    </Group>
  );
  return (
    <Panel title="Alerts" actions={state}>
      <Loaded query={list}>
        {(flags) => (
          <Box mah={420} mx={-12} style={{ overflow: "auto" }}>
            <ul className={rows.rows}>
              {flags.map((flag) => (
                <li key={flag.id} className={rows.row}>
                  <Box component={Link} to={linkTo(flag)} className={rows.cover} display="block" px="sm" py={8}>
                    <FlagSummary flag={flag}>{placeAndTime(flag)}</FlagSummary>
                  </Box>
                </li>
              ))}
            </ul>
            {!flags.length && (
              <Text size="sm" c="dimmed" px="sm">
                These settings raise no alert in what could be read.
              </Text>
            )}
            <MoreRows list={list} />
          </Box>
        )}
      </Loaded>
    </Panel>
  );
}
