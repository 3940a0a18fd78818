import { Anchor, Button, Flex, Modal, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Pencil, Trash2 } from "lucide-react";
import { Link, useNavigate, useParams } from "react-router";
import { useRole } from "@/account/session";
import { Snooze } from "@/alerts/Snooze";
import type { Source } from "@/api/types";
import { PrivacyPanel } from "@/privacy/PrivacyPanel";
import { confirmDeletion } from "@/ui/dialogs";
import { NameForm } from "@/ui/NameForm";
import { Page } from "@/ui/Page";
import { Loaded, NotFound } from "@/ui/states";
import { count } from "@/ui/words";
import { RecorderSettings } from "@/uploads/RecorderSettings";
import { FlagSettings } from "./FlagSettings";
import { Inputs } from "./Inputs";
import { useDeleteSource, useSourceEditor, useSources } from "./queries";
import { SetGroup } from "./SetGroup";
import { SourceAlerts } from "./SourceAlerts";
import { SourceCoverage } from "./SourceCoverage";
import { Zones } from "./Zones";

function SourceView({ stored }: { stored: Source }) {
  const editor = useSourceEditor(stored);
  const { source } = editor;
  const hasRole = useRole();
  const editable = hasRole("analyst");
  const [renaming, dialog] = useDisclosure();
  const deletion = useDeleteSource(source.id);
  const navigate = useNavigate();

  function rename(name: string) {
    editor.save({ name });
    dialog.close();
  }

  const remove = () =>
    confirmDeletion(`Delete “${source.name}”?`, "Its settings and zones are permanently deleted.", () =>
      deletion.mutate(undefined, { onSuccess: () => navigate("/sources") }),
    );

  const about = (
    <>
      {source.group && `${source.group} · `}
      <Anchor component={Link} to={`/library?source=${source.id}`} inherit underline="always">
        {count(source.recordings, "recording")}
      </Anchor>
    </>
  );
  const actions = (
    <>
      <Snooze source={source.id} />
      {editable && (
        <Button size="xs" variant="default" leftSection={<Pencil />} onClick={dialog.open}>
          Rename
        </Button>
      )}
      {editable && <SetGroup source={stored} />}
      {hasRole("admin") && (
        <Button size="xs" variant="default" leftSection={<Trash2 />} onClick={remove}>
          Delete
        </Button>
      )}
    </>
  );

  return (
    <Page title={source.name} about={about} actions={actions}>
      <Flex gap="sm" direction={{ base: "column", md: "row" }} align={{ md: "start" }}>
        <Stack gap="sm" flex={1} miw={0}>
          <Zones editor={editor} editable={editable} />
          <Inputs source={stored} />
          <RecorderSettings editor={editor} editable={editable} />
        </Stack>
        <Stack gap="sm" w={{ md: 420 }}>
          <SourceCoverage source={stored} />
          <FlagSettings editor={editor} editable={editable} />
          <PrivacyPanel source={source.id} />
          <SourceAlerts source={source} saving={editor.saving} />
        </Stack>
      </Flex>
      <Modal opened={renaming} onClose={dialog.close} title="Rename the source">
        <NameForm initial={source.name} action="Rename" onSubmit={rename} />
      </Modal>
    </Page>
  );
}

export default function SourcePage() {
  const id = Number(useParams().id);
  return (
    <Loaded query={useSources()}>
      {(sources) => {
        const source = sources.find((source) => source.id === id);
        return source ? <SourceView key={id} stored={source} /> : <NotFound what="source" />;
      }}
    </Loaded>
  );
}
