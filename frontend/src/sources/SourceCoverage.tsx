import { Anchor, Group, Stack, Text } from "@mantine/core";
import { Check, CircleHelp, EyeOff } from "lucide-react";
import { Link } from "react-router";
import type { Source } from "@/api/types";
import { Panel } from "@/ui/Panel";
import { Loaded } from "@/ui/states";
import { count } from "@/ui/words";
import { useSourceCoverage } from "./queries";

function answerTo(canAlert: boolean | null) {
  if (canAlert === null)
    return (
      <>
        <CircleHelp /> Not known until it has footage
      </>
    );
  return canAlert ? (
    <>
      <Check /> Yes, it has been able to read a group
    </>
  ) : (
    <>
      <EyeOff /> No, not in any footage so far
    </>
  );
}

export function SourceCoverage({ source }: { source: Source }) {
  return (
    <Panel title="Can this camera raise a group alert?">
      <Loaded query={useSourceCoverage(source)}>
        {({ can_alert, recordings, with_group, camera, reason, advice }) => (
          <Stack gap={4}>
            <Group gap={6} wrap="nowrap" fz="sm" fw={500}>
              {answerTo(can_alert)}
            </Group>
            {camera && <Text size="sm">Live, since it last connected. {camera.sentence}</Text>}
            {recordings > 0 && (
              <Text size="sm">
                A group could be read in {with_group} of {count(recordings, "recent recording")}.{" "}
                {with_group < recordings && (
                  <Anchor
                    component={Link}
                    to={`/library?source=${source.id}&flagged=unread`}
                    inherit
                    underline="always"
                  >
                    Show the others
                  </Anchor>
                )}
              </Text>
            )}
            {advice && (
              <Text size="sm">
                Most common problem: {reason}. {advice}
              </Text>
            )}
          </Stack>
        )}
      </Loaded>
    </Panel>
  );
}
