import { Text } from "@mantine/core";
import { useEffect } from "react";
import { useStorePart } from "@/ui/store";
import { Camera } from "./Camera";
import { clipAt, nextStart } from "./playback";
import { usePlaylist } from "./queries";
import { MOST_CAMERAS, useSite } from "./site";
import classes from "./Site.module.css";

/** The chosen cameras, in step. Playing skips the time in which none of them has video, and stops after the last. */
export function Cameras() {
  const { clock, cameras } = useSite();
  const { data: playlist, error } = usePlaylist();
  const holdsNow = useStorePart(clock, ({ t }) => !!playlist && playlist.start <= t && t < playlist.end);
  const isKnown = (source: number) => holdsNow && !!playlist?.cameras.includes(source);
  const isInGap = useStorePart(
    clock,
    ({ t, playing }) =>
      playing &&
      cameras.every(isKnown) &&
      !(
        playlist &&
        clipAt(
          playlist.clips.filter(({ source }) => cameras.includes(source)),
          t,
        )
      ),
  );

  useEffect(() => {
    if (!isInGap) return;
    const resumes = playlist && cameras.length ? (nextStart(playlist.clips, clock.t) ?? playlist.next) : undefined;
    if (resumes === undefined) clock.pause();
    else clock.seek(resumes);
  }, [isInGap, playlist, clock, cameras.length]);

  return (
    <section className={classes.cameras} aria-label="Cameras" data-count={cameras.length}>
      {cameras.map((source) => (
        <Camera
          key={source}
          source={source}
          clips={isKnown(source) ? playlist?.clips.filter((clip) => clip.source === source) : undefined}
        />
      ))}
      {!cameras.length && (
        <div className={classes.invitation}>
          Click the timeline or type a time, and up to {MOST_CAMERAS} cameras play here side by side.
        </div>
      )}
      {error && !holdsNow && (
        <Text role="alert" size="sm" c="var(--mien-alert)" pos="absolute" bottom={8} left={12}>
          {error.message}
        </Text>
      )}
    </section>
  );
}
