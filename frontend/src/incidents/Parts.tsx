import { Anchor, Box, Button, Group, Stack, Text } from "@mantine/core";
import { Plus, ScanFace, X } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useRole } from "@/account/session";
import { api, dataOf, withQuery } from "@/api/client";
import { editClip } from "@/clips/dialogs";
import { FlagSummary } from "@/flags/FlagSummary";
import { placeAndTime } from "@/flags/wording";
import { MarkLabel } from "@/marks/MarkLabel";
import { dayAndTime, elapsed } from "@/time/format";
import { askFirst } from "@/ui/dialogs";
import { IconButton } from "@/ui/IconButton";
import { Panel } from "@/ui/Panel";
import { dotted } from "@/ui/words";
import {
  type Addition,
  addTo,
  type Incident,
  type Part,
  partPath,
  refreshIncidents,
  useIncidentChange,
  useSuggestions,
} from "./queries";

export const linkToPart = ({ recording, flag }: Part, t: number) =>
  withQuery(`/recordings/${recording}`, { t, flag: flag?.id });

const whenOf = (startedAt: string | null, start: number | null) =>
  startedAt ? dayAndTime(startedAt) : `at ${elapsed(start ?? 0)}`;

function Row({ tools, children }: { tools: ReactNode; children: ReactNode }) {
  return (
    <Group component="li" gap={6} align="start">
      <Box flex="1 1 220px" miw={0}>
        {children}
      </Box>
      <Group gap={4}>{tools}</Group>
    </Group>
  );
}

function editClipOf(incident: number, part: number, recording: number) {
  const [path, options] = ["/api/v1/incidents/{id}/parts/{part}/clip/", partPath(incident, part)] as const;
  editClip("Choose who to blur", {
    recording,
    load: () => dataOf(api.GET(path, options)),
    action: "Save",
    submit: (body) => dataOf(api.PUT(path, { ...options, body })).then(() => void refreshIncidents()),
  });
}

function PartRow({ incident, part, removable }: { incident: number; part: Part; removable: boolean }) {
  const { id, recording, flag, mark, source_name, recording_name, started_at, start } = part;
  const editable = useRole()("reviewer");
  const change = useIncidentChange();
  const remove = () =>
    change.mutate(() => dataOf(api.DELETE("/api/v1/incidents/{id}/parts/{part}/", partPath(incident, id))));
  const place = dotted([source_name, whenOf(started_at, start), recording_name ?? "no footage"]);
  const where = recording ? (
    <Anchor component={Link} to={linkToPart(part, start)} inherit c="inherit" underline="always">
      {place}
    </Anchor>
  ) : (
    place
  );
  const consequence = "The incident will no longer protect this footage from deletion.";
  const tools = (
    <>
      {editable && recording && (
        <Button
          size="xs"
          variant="default"
          leftSection={<ScanFace />}
          onClick={() => editClipOf(incident, id, recording)}
        >
          Choose who to blur
        </Button>
      )}
      {removable && (
        <IconButton
          icon={X}
          label="Take out"
          onClick={() => askFirst("Take this out of the incident?", consequence, "Take out", remove)}
        />
      )}
    </>
  );
  return (
    <Row tools={tools}>
      {flag ? (
        <FlagSummary flag={flag}>{where}</FlagSummary>
      ) : (
        <>
          {mark ? <MarkLabel mark={mark} /> : <Text size="sm">More of an alert that runs across two files</Text>}
          <Text size="xs" c="dimmed">
            {where}
          </Text>
        </>
      )}
    </Row>
  );
}

export function Parts({ incident, removable }: { incident: Incident; removable: boolean }) {
  return (
    <Panel
      title="Alerts and marks"
      about={!incident.parts.length && "To add an alert, select it in the queue and press I."}
    >
      <Stack component="ul" aria-label="Alerts and marks" gap="sm" m={0} p={0}>
        {incident.parts.map((part) => (
          <PartRow key={part.id} incident={incident.id} part={part} removable={removable} />
        ))}
      </Stack>
    </Panel>
  );
}

export function Suggestions({ incident }: { incident: Incident }) {
  const { flags = [], marks = [] } = useSuggestions(incident.id).data ?? {};
  const change = useIncidentChange();
  if (!flags.length && !marks.length) return null;
  const adding = (addition: Addition) => (
    <Button
      size="xs"
      variant="default"
      leftSection={<Plus />}
      onClick={() => change.mutate(() => addTo(incident.id, addition))}
    >
      Add
    </Button>
  );
  return (
    <Panel title="Close in time" about="Within five minutes, and not yet part of this incident">
      <Stack component="ul" aria-label="Suggestions" gap="sm" m={0} p={0}>
        {flags.map((flag) => (
          <Row key={`flag ${flag.id}`} tools={adding({ flags: [flag.id] })}>
            <FlagSummary flag={flag}>{placeAndTime(flag)}</FlagSummary>
          </Row>
        ))}
        {marks.map((mark) => (
          <Row key={`mark ${mark.id}`} tools={adding({ marks: [mark.id] })}>
            <MarkLabel mark={mark} />
            <Text size="xs" c="dimmed">
              {dotted([mark.source_name, whenOf(mark.started_at, mark.start)])}
            </Text>
          </Row>
        ))}
      </Stack>
    </Panel>
  );
}
