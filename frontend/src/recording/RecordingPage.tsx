import { Anchor, Modal, Paper } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Ban, CircleAlert, Hourglass, Info } from "lucide-react";
import { Link, useLocation, useNavigate, useParams } from "react-router";
import { useRole } from "@/account/session";
import { isGone } from "@/api/client";
import type { Recording } from "@/api/types";
import { extentOf, titleOf } from "@/library/facts";
import { isBusy, useRecording } from "@/library/queries";
import { Status } from "@/library/Status";
import { useActions } from "@/library/useActions";
import { fateOf, useKeeping, useKeepingActions } from "@/privacy/keeping";
import { ActionMenu } from "@/ui/ActionMenu";
import { Page } from "@/ui/Page";
import { Empty, Loaded, NotFound } from "@/ui/states";
import { DetailsForm } from "./DetailsForm";
import { ExportMenu } from "./ExportMenu";
import { Remarks } from "./Remarks";
import { Workspace } from "./Workspace";

/** For a file that no worker has opened, or that none could. */
function Unopened({ recording }: { recording: Recording }) {
  if (isBusy(recording)) {
    return (
      <Empty icon={Hourglass} title="Waiting to be analysed">
        Results appear here as soon as the analysis starts.
      </Empty>
    );
  }
  return (
    <Empty
      icon={recording.error ? CircleAlert : Ban}
      title={recording.error ? "This file could not be analysed" : "The analysis was cancelled"}
    >
      {recording.error}
    </Empty>
  );
}

function RecordingView({ recording }: { recording: Recording }) {
  const { name, source, source_name, started_at, kind, width, height } = recording;
  const navigate = useNavigate();
  const actions = useActions([recording], () => navigate("/library"));
  const keeping = useKeeping(recording);
  const keepingActions = useKeepingActions(recording, keeping);
  const fate = keeping && fateOf(keeping);
  const [editing, details] = useDisclosure();
  const editable = useRole()("reviewer");
  // A link to another moment of the same recording opens it afresh.
  const visit = useLocation().key;

  const about = (
    <>
      <Anchor component={Link} to={`/sources/${source}`} inherit c="inherit" underline="always">
        <bdi>{source_name}</bdi>
      </Anchor>
      {kind && ` · ${extentOf(recording) ?? "video"} · ${width}×${height}`}
      {(started_at || (kind && editable)) && (
        <>
          {" · "}
          <Anchor component="button" inherit c="inherit" underline="always" onClick={details.open}>
            {started_at ? <bdi>{name}</bdi> : "Set the start time"}
          </Anchor>
        </>
      )}
      {fate && ` · ${fate}`}
    </>
  );
  const tools = (
    <>
      <Status recording={recording} />
      <ExportMenu recording={recording} />
      <ActionMenu
        label="More actions"
        variant="default"
        size={30}
        actions={[{ label: "Details", icon: Info, run: details.open }, ...keepingActions, ...actions]}
      />
    </>
  );

  return (
    <Page title={titleOf(recording)} about={about} actions={tools} width={2200}>
      <Remarks recording={recording} hold={keeping?.hold} />
      {kind ? (
        <Workspace key={visit} recording={recording} />
      ) : (
        <Paper withBorder>
          <Unopened recording={recording} />
        </Paper>
      )}
      <Modal opened={editing} onClose={details.close} title="Details">
        <DetailsForm recording={recording} onSaved={details.close} />
      </Modal>
    </Page>
  );
}

export default function RecordingPage() {
  const query = useRecording(Number(useParams().id));
  if (isGone(query.error)) return <NotFound what="recording" />;
  return <Loaded query={query}>{(recording) => <RecordingView key={recording.id} recording={recording} />}</Loaded>;
}
