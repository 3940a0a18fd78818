/** Which recording a camera shows when, and how its video keeps to the site's clock. */
import { clamp } from "@mantine/hooks";
import type { Playhead } from "@/player/playhead";
import type { Span } from "@/timeline/span";

/** Recorders lose a moment between files, for which the last picture stays. */
const JOIN = 1.5;
const PRELOAD = 8;
/** In seconds at normal speed: a video that is further off seeks, and one that is nearer plays faster or slower. */
const MOST_DRIFT = 1;
const LEAST_DRIFT = 0.12;

/** Of one camera's clips, in the order of their starts. One that has begun plays to its end. */
export const clipAt = <Clip extends Span>(clips: Clip[], t: number) =>
  clips.find(({ start, end }) => start <= t && t < end) ?? clips.findLast(({ end }) => end <= t && t < end + JOIN);

/** The clip to load behind the present one, so that it is ready at the join. */
export function clipAfter<Clip extends Span>(clips: Clip[], t: number) {
  const from = Math.max(t, clipAt(clips, t)?.end ?? t);
  return clips.find(({ start, end }) => end > from && Math.max(start, from) < t + PRELOAD);
}

export const nextStart = (clips: Span[], t: number) => clips.find(({ start }) => start > t)?.start;

/** Makes a clip's playhead do what the site's clock does. */
export function keepInStep(playhead: Playhead, clock: Playhead, clip: Span, isShown: boolean) {
  const { t, playing, speed } = clock.get();
  const own = playhead.get();
  const length = clip.end - clip.start;
  const wanted = clamp(t - clip.start, 0, length);
  const plays = playing && isShown && wanted < length - 0.2;
  const drift = (wanted - own.t) / Math.max(speed, 1);
  const settles = !playing && Math.abs(drift) > 1e-4;
  if (!plays && own.playing) playhead.pause();
  if (settles || (Math.abs(drift) > MOST_DRIFT && !playhead.isSeeking)) playhead.seek(wanted);
  if (!plays) return;
  const pace = speed * (Math.abs(drift) < LEAST_DRIFT ? 1 : drift > 0 ? 1.25 : 0.8);
  if (pace !== own.speed) playhead.setSpeed(pace);
  if (!own.playing && playhead.t < length - 0.2) playhead.play();
}
