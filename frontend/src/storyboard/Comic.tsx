import { Text } from "@mantine/core";
import { Link } from "react-router";
import { withQuery } from "@/api/client";
import type { Schemas } from "@/api/types";
import { day, moment } from "@/time/format";
import { Picture } from "@/ui/Picture";
import { capitalised, dotted } from "@/ui/words";
import classes from "./Comic.module.css";

interface Props {
  frames: Schemas["Panel"][];
  version: number;
  onSettled: (id: number) => void;
}

export function Comic({ frames, version, onSettled }: Props) {
  const days = frames.map(({ at }) => at && day(at));
  return (
    <>
      <ol className={classes.comic} aria-label="Frames">
        {frames.map(({ id, recording, t, at, flag, status, source_name, caption }, place) => (
          <li key={id} data-flagged={(flag && status !== "dismissed") || undefined}>
            <Link to={withQuery(`/recordings/${recording}`, { t, flag })} className={classes.panel}>
              <div className={classes.heading}>
                <b>{place + 1}</b>
                <span>
                  {dotted([source_name, days[place] !== days[place - 1] && days[place], moment(at ? 0 : t, at, true)])}
                </span>
              </div>
              <Picture
                path={`/recordings/${recording}/frame.jpg`}
                query={{ t, width: 800, annotated: true, flag, version }}
                alt=""
                style={{ borderRadius: 0 }}
                onSettled={() => onSettled(id)}
              />
              <p className={classes.caption}>
                {caption} {status && status !== "open" && <b>{capitalised(status)}</b>}
              </p>
            </Link>
          </li>
        ))}
      </ol>
      <Text size="xs" c="dimmed">
        Mien reports facial expressions, not feelings, intent or threat. A flag asks a person to look.
      </Text>
    </>
  );
}
