import { Checkbox, Text } from "@mantine/core";
import { FileX, Film, Image, Images, Lock } from "lucide-react";
import { memo } from "react";
import { Link } from "react-router";
import { useRole } from "@/account/session";
import type { Recording } from "@/api/types";
import { dayAndTime } from "@/time/format";
import { ActionMenu } from "@/ui/ActionMenu";
import { Picture } from "@/ui/Picture";
import rows from "@/ui/Rows.module.css";
import { dotted } from "@/ui/words";
import { extentOf, titleOf } from "./facts";
import classes from "./RecordingRow.module.css";
import { Status } from "./Status";
import { Strip } from "./Strip";
import { useActions } from "./useActions";

interface Props {
  recording: Recording;
  selected: boolean;
  onToggle: (id: number) => void;
}

const KINDS = {
  video: { icon: Film, label: "Clip" },
  photo: { icon: Image, label: "Photo" },
  sequence: { icon: Images, label: "Photo sequence" },
  unreadable: { icon: FileX, label: "Unreadable file" },
};

function Kind({ recording: { kind, status } }: { recording: Recording }) {
  if (!kind && status !== "failed") return null;
  const { icon: Icon, label } = KINDS[kind ?? "unreadable"];
  return <Icon role="img" aria-label={label} className={classes.kind} />;
}

export const RecordingRow = memo(function RecordingRow({ recording, selected, onToggle }: Props) {
  const { id, name, started_at, created_at, status, kind } = recording;
  const actions = useActions([recording]);
  const canAct = useRole()("reviewer");
  return (
    <li className={`${rows.row} ${classes.layout}`} data-selected={selected || undefined}>
      {canAct && (
        <Checkbox
          size="xs"
          className={rows.above}
          style={{ gridArea: "tick" }}
          aria-label={`Select ${name}`}
          checked={selected}
          onChange={() => onToggle(id)}
        />
      )}
      <Picture
        style={{ gridArea: "picture" }}
        path={kind && `/recordings/${id}/thumbnail.jpg`}
        query={{ version: status }}
        alt=""
        caption={extentOf(recording)}
      />
      <div style={{ gridArea: "name" }}>
        <Text fw={500} lineClamp={2}>
          {recording.on_hold && <Lock role="img" aria-label="On hold" style={{ marginRight: 4, verticalAlign: -2 }} />}
          <Link to={`/recordings/${id}`} className={rows.cover} data-recording={id}>
            {titleOf(recording)}
          </Link>
        </Text>
        <Text size="xs" c="dimmed">
          <Kind recording={recording} />
          {dotted([
            started_at ? name : `uploaded ${dayAndTime(created_at)}`,
            recording.truncated && "cut short",
            recording.duplicate_of && "a duplicate",
          ])}
        </Text>
        {recording.error && (
          <Text size="xs" c="var(--mien-alert)">
            {recording.error}
          </Text>
        )}
      </div>
      <div style={{ gridArea: "strip" }} className={classes.strip}>
        {kind && kind !== "photo" && <Strip recording={recording} />}
      </div>
      <div style={{ gridArea: "status" }}>
        <Status recording={recording} />
      </div>
      <ActionMenu label={`Actions for ${name}`} actions={actions} className={rows.above} style={{ gridArea: "menu" }} />
    </li>
  );
});
