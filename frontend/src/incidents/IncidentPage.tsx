import { Button, Grid, SimpleGrid, Stack, Text } from "@mantine/core";
import { modals } from "@mantine/modals";
import { Package, Pencil, Trash2 } from "lucide-react";
import { useEffect } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { useRole } from "@/account/session";
import { api, byId, dataOf, isGone } from "@/api/client";
import type { Schemas } from "@/api/types";
import { dayAndTime, elapsed, moment } from "@/time/format";
import { ActionMenu } from "@/ui/ActionMenu";
import { CommentThread, writeComment } from "@/ui/CommentThread";
import { confirmDeletion } from "@/ui/dialogs";
import { NameForm } from "@/ui/NameForm";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { Picture } from "@/ui/Picture";
import { useShortcuts } from "@/ui/shortcuts";
import { Loaded, NotFound } from "@/ui/states";
import { capitalised, dotted } from "@/ui/words";
import { PackageForm } from "./PackageForm";
import { linkToPart, Parts, Suggestions } from "./Parts";
import { type Incident, incidentAtHand, rememberIncident, useIncident, useIncidentChange } from "./queries";

/** Short, and different for each clip, so that a picture is fetched again when its clip changes. */
const versionOf = (clip: unknown) =>
  [...JSON.stringify(clip)].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) | 0, 0);

function Storyboard({ incident: { id, parts, storyboard } }: { incident: Incident }) {
  if (!storyboard.length) return null;
  return (
    <Panel title="Storyboard" about="In time order, and blurred as in the exported package">
      <SimpleGrid component="ol" cols={{ base: 1, xs: 2, md: 3, xl: 4 }} spacing="sm" m={0} p={0}>
        {storyboard.map(({ t, at, caption, part: partId }) => {
          const part = parts.find(({ id }) => id === partId) as Schemas["Part"];
          const place = dotted([part.source_name, at ? moment(0, at, true) : elapsed(t, true)]);
          return (
            <li key={`${partId} ${t}`} style={{ listStyle: "none", minWidth: 0 }}>
              <Link to={linkToPart(part, t)}>
                <Picture
                  path={`/incidents/${id}/parts/${partId}/frame.jpg`}
                  query={{ t, version: versionOf(part.clip) }}
                  alt={`Open ${place}`}
                />
              </Link>
              <Text size="xs" c="dimmed" mt={4}>
                {place}
              </Text>
              <Text size="sm" style={{ overflowWrap: "anywhere" }}>
                {caption}
              </Text>
            </li>
          );
        })}
      </SimpleGrid>
    </Panel>
  );
}

function Keeping({ incident }: { incident: Incident }) {
  const overdue = new Map(incident.parts.map((part) => [part.recording, part]));
  return (
    <Panel title="Footage" about="These recordings cannot be deleted while they are part of this incident.">
      {[...overdue.values()].map(
        ({ id, source_name, recording_name, overdue_since }) =>
          recording_name && (
            <Text key={id} size="sm">
              {dotted([
                source_name,
                recording_name,
                overdue_since && `kept past its retention period, which ended ${dayAndTime(overdue_since)}`,
              ])}
            </Text>
          ),
      )}
    </Panel>
  );
}

function IncidentView({ incident }: { incident: Incident }) {
  const { id, name, state, by, created_at, exported_at } = incident;
  const hasRole = useRole();
  const navigate = useNavigate();
  const change = useIncidentChange();
  const [editable, removable] = [hasRole("reviewer"), hasRole(exported_at ? "admin" : "reviewer")];
  useEffect(() => void (state === "open" && incidentAtHand.set(id)), [id, state]);
  useShortcuts("Incident", editable ? [{ keys: ["n"], label: "Write a comment", run: writeComment }] : []);

  const edit = (body: Partial<Pick<Incident, "name" | "state">>) =>
    change.mutate(() => dataOf(api.PATCH("/api/v1/incidents/{id}/", { ...byId(id), body })), {
      onSuccess: () => modals.closeAll(),
    });
  const rename = () =>
    modals.open({
      title: "Rename",
      children: <NameForm initial={name} action="Save" onSubmit={(name) => edit({ name })} />,
    });
  const remove = () =>
    confirmDeletion(
      `Delete “${name}”?`,
      "Its comments and packages are deleted. Its alerts, marks and footage stay, but are no longer protected from deletion.",
      () =>
        change.mutate(() => dataOf(api.DELETE("/api/v1/incidents/{id}/", byId(id))), {
          onSuccess: () => navigate("/incidents"),
        }),
    );
  const comment = (text: string) =>
    dataOf(api.POST("/api/v1/incidents/{id}/comments/", { ...byId(id), body: { text } })).then(rememberIncident);

  const tools = (
    <>
      <Button
        size="xs"
        leftSection={<Package />}
        onClick={() => modals.open({ title: "Export the package", children: <PackageForm id={id} /> })}
      >
        Export the package
      </Button>
      {editable && (
        <Button size="xs" variant="default" onClick={() => edit({ state: state === "open" ? "closed" : "open" })}>
          {state === "open" ? "Close the incident" : "Reopen"}
        </Button>
      )}
      <ActionMenu
        label="More actions"
        variant="default"
        size={30}
        actions={[
          editable && { label: "Rename", icon: Pencil, run: rename },
          removable && { label: "Delete", icon: Trash2, run: remove },
        ].filter((action) => action !== false)}
      />
    </>
  );
  const about = dotted([
    capitalised(state),
    `opened by ${by}, ${dayAndTime(created_at)}`,
    exported_at && `first exported ${dayAndTime(exported_at)}`,
  ]);

  return (
    <Page title={name} about={about} actions={tools}>
      <Storyboard incident={incident} />
      <Grid gap="sm">
        <Grid.Col span={{ base: 12, md: 7 }}>
          <Stack gap="sm">
            <Parts incident={incident} removable={removable} />
            {editable && <Suggestions incident={incident} />}
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 5 }}>
          <Stack gap="sm">
            <Panel title="Comments" about="Comments are included in the report.">
              <Stack gap="xs">
                <CommentThread comments={incident.comments} draft={`incident ${id}`} onAdd={comment} />
              </Stack>
            </Panel>
            <Keeping incident={incident} />
          </Stack>
        </Grid.Col>
      </Grid>
    </Page>
  );
}

export default function IncidentPage() {
  const query = useIncident(Number(useParams().id));
  if (isGone(query.error)) return <NotFound what="incident" />;
  return <Loaded query={query}>{(incident) => <IncidentView key={incident.id} incident={incident} />}</Loaded>;
}
