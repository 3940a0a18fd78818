import { keepPreviousData, queryOptions, useQueries, useQuery } from "@tanstack/react-query";
import { api, dataOf } from "@/api/client";
import type { Schemas } from "@/api/types";
import { lengthOf, type Span } from "@/timeline/span";
import { useStorePart } from "@/ui/store";
import { HOUR, iso, MINUTE, secondsOf } from "./clock";
import { useSite } from "./site";

export type Row = Schemas["SiteRow"];
export type Alert = Schemas["SiteAlert"];
export type Clip = Schemas["Playable"] & Span;

/** A fixed piece of the wall clock at one level of detail, so that a pan fetches only what comes into view. */
export interface Tile extends Span {
  step: number;
  rows: Map<number, Row>;
}

const STEPS = [1, 2, 5, 10, 30, 60, 120, 300, 900, 1800, 3600, 10800] as const;
const TILE_BUCKETS = 240;
const LEAST_BUCKET_PIXELS = 1.25;
const PLAYLIST_SECONDS = 10 * MINUTE;
/** No socket announces a live camera's counts. */
const LIVE_PAUSE = 20_000;

const between = ({ start, end }: Span) => ({ start: iso(start), end: iso(end) });

export const overviewQuery = queryOptions({
  queryKey: ["site", "overview"],
  gcTime: 0,
  refetchInterval: LIVE_PAUSE,
  queryFn: () => dataOf(api.GET("/api/v1/site/")),
});

function tileQuery(step: (typeof STEPS)[number], index: number) {
  const span = { start: index * step * TILE_BUCKETS, end: (index + 1) * step * TILE_BUCKETS };
  const now = Date.now() / 1000;
  return queryOptions({
    queryKey: ["site", "tile", step, index],
    staleTime: 10 * LIVE_PAUSE,
    gcTime: 60_000,
    structuralSharing: false,
    ...(span.end > now - 5 * MINUTE && span.start < now + HOUR && { refetchInterval: LIVE_PAUSE, staleTime: 0 }),
    async queryFn({ signal }): Promise<Tile> {
      const params = { query: { ...between(span), step } };
      const { rows } = await dataOf(api.GET("/api/v1/site/timeline/", { params, signal }));
      return { ...span, step, rows: new Map(rows.map((row) => [row.source, row])) };
    },
  });
}

/** The tiles in and near the view that have arrived. */
export function useTiles(width: number) {
  const { viewport } = useSite();
  const step = useStorePart(
    viewport,
    (span) => STEPS.find((step) => (step * width) / lengthOf(span) >= LEAST_BUCKET_PIXELS) ?? STEPS[STEPS.length - 1],
  );
  const indexAt = (span: Span, share: number) =>
    Math.floor((span.start + share * lengthOf(span)) / step / TILE_BUCKETS);
  const first = useStorePart(viewport, (span) => indexAt(span, -0.1));
  const last = useStorePart(viewport, (span) => indexAt(span, 1.1));
  return useQueries({
    queries: Array.from({ length: width ? last - first + 1 : 0 }, (_, index) => tileQuery(step, first + index)),
    combine: tilesAmong,
  });
}

const tilesAmong = (results: { data?: Tile; error: Error | null }[]) => ({
  tiles: results.flatMap(({ data }) => data ?? []),
  isComplete: results.length > 0 && results.every(({ data }) => data),
  error: results.find(({ error }) => error)?.error,
});

export const fetchAlerts = (span: Span, sources: number[]) =>
  dataOf(api.GET("/api/v1/site/alerts/", { params: { query: { ...between(span), sources: listOf(sources) } } }));

export const useAlerts = (span: Span, sources: number[]) =>
  useQuery({
    queryKey: ["site", "alerts", span, sources],
    queryFn: () => fetchAlerts(span, sources),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

const listOf = (sources: number[]) => sources.join() || undefined;

export const findTime = (time: string, near: number, sources: number[]) =>
  dataOf(api.GET("/api/v1/site/find/", { params: { query: { time, near: iso(near), sources: listOf(sources) } } }));

export const fetchCameras = (t: number, sources: number[]) =>
  dataOf(api.GET("/api/v1/site/cameras/", { params: { query: { at: iso(t), sources: listOf(sources) } } }));

/** What the chosen cameras have around the playhead. Lists overlap, so that the last serves until the next is here. */
export function usePlaylist() {
  const { clock, cameras } = useSite();
  const index = useStorePart(clock, ({ t }) => Math.floor(t / PLAYLIST_SECONDS));
  const span = { start: index * PLAYLIST_SECONDS - MINUTE, end: (index + 1) * PLAYLIST_SECONDS + 2 * MINUTE };
  return useQuery({
    queryKey: ["site", "playlist", index, cameras.toSorted()],
    enabled: cameras.length > 0,
    placeholderData: keepPreviousData,
    async queryFn({ signal }) {
      const params = { query: { ...between(span), sources: cameras.join() } };
      const { recordings, next } = await dataOf(api.GET("/api/v1/site/recordings/", { params, signal }));
      const clips = recordings.map((recording): Clip => {
        const start = secondsOf(recording.started_at);
        return { ...recording, start, end: start + recording.length };
      });
      return { ...span, cameras, clips, next: next ? secondsOf(next) : undefined };
    },
  });
}
