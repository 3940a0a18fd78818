import { createContext, use, useEffect, useRef, useState } from "react";
import { withQuery } from "@/api/client";
import type { Schemas, Source } from "@/api/types";
import { Playhead } from "@/player/playhead";
import { lengthOf, type Span } from "@/timeline/span";
import { Viewport } from "@/timeline/viewport";
import { useAddress } from "@/ui/useAddress";
import { DAY, HOUR, iso, MINUTE, secondsOf } from "./clock";

export const MOST_CAMERAS = 4;
const END_OF_TIME = secondsOf("2199-01-01T00:00Z");
const ADDRESS_DELAY = 300;
/** How much is shown around a moment that was asked for. */
const CLOSE_UP = 10 * MINUTE;

type Latest = Schemas["Site"]["latest"];

/** The latest footage with a little room on each side, or else the last day. */
function spanOf(latest: Latest): Span {
  if (!latest) return { start: Date.now() / 1000 - DAY, end: Date.now() / 1000 + HOUR };
  const [start, end] = [latest.start, latest.end].map(secondsOf);
  const margin = Math.max((end - start) / 50, 2);
  return { start: start - margin, end: end + margin };
}

function timeIn(text = "") {
  const t = secondsOf(text);
  return t >= 0 && t < END_OF_TIME ? t : undefined;
}

/** What the parts of the site's page share. It is kept in the address. `sources` are the rows, in their order. */
export function useNewSite(sources: Source[], latest: Latest) {
  const [address] = useAddress();
  const [from, to, at] = [address.from, address.to, address.at].map(timeIn);
  const [clock] = useState(() => {
    const clock = new Playhead(at ?? from ?? (latest ? secondsOf(latest.at) : Date.now() / 1000));
    clock.setDuration(END_OF_TIME);
    return clock;
  });
  const [viewport] = useState(() => {
    const viewport = new Viewport(END_OF_TIME, 31 * DAY);
    const around = at === undefined ? spanOf(latest) : { start: at - CLOSE_UP / 2, end: at + CLOSE_UP / 2 };
    const span = from !== undefined && to !== undefined && from < to ? { start: from, end: to } : around;
    viewport.show(span.start, lengthOf(span));
    return viewport;
  });
  const [chosen, setChosen] = useState(() => address.cameras?.split(",").map(Number) ?? latest?.sources ?? []);
  const isPicked = useRef(false);
  const ids = sources.map(({ id }) => id);
  const shown = (wanted: number[]) => [...new Set(wanted)].filter((id) => ids.includes(id)).slice(0, MOST_CAMERAS);
  const cameras = ids.filter((id) => shown(chosen).includes(id));

  useEffect(() => () => clock.pause(), [clock]);

  // The view follows the playhead out of it, and else stays where it was put.
  useEffect(() => {
    let last = clock.t;
    return clock.subscribe(() => {
      const { start, end } = viewport.get();
      if (start <= last && last <= end) viewport.reveal(clock.t);
      last = clock.t;
    });
  }, [clock, viewport]);

  const cameraList = cameras.join();
  useEffect(() => {
    let timer = 0;
    function write() {
      timer = 0;
      // Past the router, which would draw the whole page again.
      if (location.pathname === "/timeline")
        history.replaceState(history.state, "", linkOf(viewport.get(), clock.t, cameraList));
    }
    const remember = () => void (timer ||= window.setTimeout(write, clock.get().playing ? 1000 : ADDRESS_DELAY));
    remember();
    const subscriptions = [clock.subscribe(remember), viewport.subscribe(remember)];
    return () => {
      clearTimeout(timer);
      subscriptions.forEach((unsubscribe) => unsubscribe());
    };
  }, [clock, viewport, cameraList]);

  return {
    sources,
    ids,
    clock,
    viewport,
    /** Those that play, in the order of their rows. */
    cameras,
    /** The one that was chosen last. */
    foremost: shown(chosen).at(0),
    nameOf: (id: number) => sources.find((source) => source.id === id)?.name ?? "",
    link: () => location.origin + linkOf(viewport.get(), clock.t, cameraList),
    /** One more than fits takes the place of the one that was chosen first. */
    toggleCamera(id: number) {
      isPicked.current = true;
      setChosen(cameras.includes(id) ? cameras.filter((other) => other !== id) : shown([id, ...chosen]));
    },
    /** Play the `wanted` cameras, and in the places left those that have video, unless others were picked by hand. */
    showCameras(wanted: number[], withVideo: number[] = []) {
      setChosen((before) => {
        const staying = before.filter((id) => isPicked.current || withVideo.includes(id));
        const next = shown([...wanted, ...staying, ...(isPicked.current ? [] : withVideo)]);
        return next.length ? next : before;
      });
    },
    closeUp(t: number) {
      const length = Math.min(lengthOf(viewport.get()), CLOSE_UP);
      clock.seek(t);
      if (length < lengthOf(viewport.get())) viewport.show(t - length / 3, length);
      viewport.reveal(t);
    },
    showLatest: () => viewport.show(spanOf(latest).start, lengthOf(spanOf(latest))),
  };
}

function linkOf({ start, end }: Span, t: number, cameras: string) {
  const group = new URLSearchParams(location.search).get("group");
  const view = { from: iso(start), to: iso(end), at: iso(t), cameras, group };
  return withQuery("/timeline", view).replaceAll("%3A", ":").replaceAll("%2C", ",");
}

export type Site = ReturnType<typeof useNewSite>;

export const SiteContext = createContext<Site | null>(null);

export const useSite = () => use(SiteContext) as Site;
