import { clamp } from "@mantine/hooks";
import { createContext, use, useEffect, useState } from "react";
import { withQuery } from "@/api/client";
import type { Recording } from "@/api/types";
import { useFlag } from "@/flags/queries";
import { Playhead } from "@/player/playhead";
import { Viewport } from "@/timeline/viewport";

export type Tab = "alerts" | "notes" | "faces";

interface Selection {
  flag: number | null;
  track: number | null;
  /** Null leaves it to the selected flag. */
  tab: Tab | null;
}

const ADDRESS_DELAY = 300;

/** In seconds. The last of some photos takes up one. */
function lengthOf({ kind, duration, analysed_until, photo_times }: Recording): number {
  return kind === "video" ? Math.max(duration, analysed_until, 0.2) : Math.floor(photo_times.at(-1) ?? 0) + 1;
}

/** What the parts of a recording's page share, so that a click on one moves the rest. It is kept in the address. */
export function useNewReview(recording: Recording, address: Partial<Record<"t" | "flag" | "track", string | number>>) {
  const length = lengthOf(recording);
  const [playhead] = useState(() => new Playhead(clamp(Number(address.t) || 0, 0, length)));
  const [viewport] = useState(() => new Viewport(length));
  const [selection, select] = useState<Selection>({
    flag: Number(address.flag) || null,
    track: Number(address.track) || null,
    tab: address.track ? "faces" : null,
  });
  const [zoomed, setZoomed] = useState(false);
  const { flag, track } = selection;
  const linked = useFlag(flag);
  if (linked && linked.recording !== recording.id) select({ ...selection, flag: null });
  const path = `/recordings/${recording.id}`;

  useEffect(() => {
    playhead.setDuration(length);
    viewport.setDuration(length);
    let { frameTime } = playhead.get();
    return playhead.subscribe(() => {
      // A frame that arrives late is no move, and must not undo a pan.
      const before = frameTime;
      ({ frameTime } = playhead.get());
      if (frameTime === before) viewport.reveal(playhead.t);
    });
  }, [playhead, viewport, length]);

  useEffect(() => () => playhead.pause(), [playhead]);

  useEffect(() => {
    // Past the router, which would draw the whole page again.
    const remember = () =>
      location.pathname === path && history.replaceState(history.state, "", linkOf(path, playhead.t, flag, track));
    return playhead.subscribeSettled(remember, ADDRESS_DELAY);
  }, [playhead, path, flag, track]);

  return {
    recording,
    length,
    playhead,
    viewport,
    ...selection,
    zoomed: zoomed && flag !== null,
    setZoomed,
    link: () => location.origin + linkOf(path, playhead.t, flag, track),
    openTab: (tab: Tab) => select({ ...selection, tab }),
    showFlag(flag: number | null, t?: number) {
      select({ flag, track: null, tab: null });
      playhead.setLoop(null);
      if (t !== undefined) playhead.seek(t);
    },
    showFace(track: number, t?: number) {
      select({ flag, track, tab: "faces" });
      playhead.pause();
      if (t !== undefined) playhead.seek(t);
    },
  };
}

function linkOf(path: string, t: number, flag: number | null, track: number | null) {
  return withQuery(path, { t: Number(t.toFixed(3)) || null, flag, track });
}

export type Review = ReturnType<typeof useNewReview>;

export const ReviewContext = createContext<Review | null>(null);

export const useReview = () => use(ReviewContext) as Review;
