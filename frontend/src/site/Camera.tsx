import { Button, Text } from "@mantine/core";
import { ExternalLink, VideoOff, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Link } from "react-router";
import { refresh } from "@/api/cache";
import { withQuery } from "@/api/client";
import { Playhead } from "@/player/playhead";
import { Screen } from "@/player/Screen";
import { IconButton } from "@/ui/IconButton";
import { useStorePart } from "@/ui/store";
import { timeOf } from "./clock";
import { clipAfter, clipAt, keepInStep, nextStart } from "./playback";
import type { Clip } from "./queries";
import { useSite } from "./site";
import classes from "./Site.module.css";

const FILLING = { position: "absolute", inset: 0, maxHeight: "none" } as const;

function ClipScreen({ clip, isShown }: { clip: Clip; isShown: boolean }) {
  const { clock, nameOf } = useSite();
  const { id, start, end, length, analysis, analysed_until } = clip;
  const [playhead] = useState(() => new Playhead(Math.max(0, clock.t - start)));

  useEffect(() => {
    playhead.setDuration(end - start);
    const follow = () => keepInStep(playhead, clock, { start, end }, isShown);
    follow();
    return clock.subscribe(follow);
  }, [playhead, clock, start, end, isShown]);
  useEffect(() => () => playhead.pause(), [playhead]);

  const results = `${analysis} ${analysed_until}`;
  const fetched = useRef(results);
  useEffect(() => {
    if (fetched.current !== results) void refresh(["results", id]);
    fetched.current = results;
  }, [id, results]);

  return (
    <Screen
      recording={clip}
      {...{ length, playhead }}
      flags={clip.alerts}
      label={`The faces at ${nameOf(clip.source)}`}
      style={{ ...FILLING, visibility: isShown ? "visible" : "hidden" }}
      onPicture={() => clock.toggle()}
    />
  );
}

function RecordingLink({ clip, name }: { clip: Clip; name: string }) {
  const t = useStorePart(useSite().clock, ({ t }) => Math.floor(t - clip.start));
  const link = { component: Link, to: withQuery(`/recordings/${clip.id}`, { t }) };
  return <IconButton icon={ExternalLink} label={`Open the recording of ${name}`} size="sm" {...link} />;
}

/** One source's picture at the playhead. Its clips are undefined while they load. */
export function Camera({ source, clips }: { source: number; clips?: Clip[] }) {
  const { clock, nameOf, toggleCamera } = useSite();
  const name = nameOf(source);
  const shown = useStorePart(clock, ({ t }) => clipAt(clips ?? [], t));
  const coming = useStorePart(clock, ({ t, playing }) => (playing ? clipAfter(clips ?? [], t) : undefined));
  const resumes = useStorePart(clock, ({ t }) => nextStart(clips ?? [], t));
  const isAlerting = useStorePart(clock, ({ t }) =>
    shown?.alerts.some(
      ({ start, end, status }) => status !== "dismissed" && start <= t - shown.start && t - shown.start <= end,
    ),
  );

  return (
    <div className={classes.camera} role="group" aria-label={name} data-alerting={isAlerting || undefined}>
      <div className={classes.caption}>
        <Text size="sm" fw={600} truncate>
          {name}
        </Text>
        {isAlerting && <span className={classes.alerting}>Alert</span>}
        <span style={{ flex: 1 }} />
        {shown && <RecordingLink clip={shown} name={name} />}
        <IconButton icon={X} label={`Close ${name}`} size="sm" onClick={() => toggleCamera(source)} />
      </div>
      <div className={classes.picture}>
        {clips && !shown && (
          <div className={classes.blank}>
            <VideoOff />
            No video at this time
            {resumes !== undefined && (
              <Button variant="default" size="compact-xs" onClick={() => clock.seek(resumes)}>
                Go to {timeOf(resumes)}
              </Button>
            )}
          </div>
        )}
        {[shown, coming]
          .map((clip) => clip && <ClipScreen key={clip.id} clip={clip} isShown={clip === shown} />)
          .filter(Boolean)}
      </div>
    </div>
  );
}
