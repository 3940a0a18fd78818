import { Checkbox, Text } from "@mantine/core";
import { Lock } from "lucide-react";
import { memo } from "react";
import { Link } from "react-router";
import { useRole } from "@/account/session";
import type { Recording } from "@/api/types";
import { dayAndTime } from "@/time/format";
import { ActionMenu } from "@/ui/ActionMenu";
import { Picture } from "@/ui/Picture";
import rows from "@/ui/Rows.module.css";
import { dotted } from "@/ui/words";
import { extentOf } from "./facts";
import classes from "./RecordingRow.module.css";
import { Status } from "./Status";
import { Strip } from "./Strip";
import { useActions } from "./useActions";

interface Props {
  recording: Recording;
  selected: boolean;
  onToggle: (id: number) => void;
}

export const RecordingRow = memo(function RecordingRow({ recording, selected, onToggle }: Props) {
  const { id, name, started_at, created_at, status, kind } = recording;
  const actions = useActions([recording]);
  const canAct = useRole()("reviewer");
  const when = started_at ? dayAndTime(started_at) : `uploaded ${dayAndTime(created_at)}`;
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
        <Text fw={500} truncate>
          {recording.on_hold && <Lock role="img" aria-label="On hold" style={{ marginRight: 4, verticalAlign: -2 }} />}
          <Link to={`/recordings/${id}`} className={rows.cover} data-recording={id}>
            {name}
          </Link>
        </Text>
        <Text size="xs" c={recording.error ? "var(--mien-alert)" : "dimmed"}>
          {recording.error ??
            dotted([
              recording.source_name,
              when,
              recording.truncated && "cut short",
              recording.duplicate_of && "a duplicate",
            ])}
        </Text>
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
