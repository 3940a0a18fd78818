import { queryOptions, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { queryClient } from "@/api/cache";
import { api, dataOf } from "@/api/client";
import type { Recording } from "@/api/types";
import { useVocabulary } from "@/faces/vocabulary";
import { resultsQuery } from "@/recording/results";
import { useReview } from "@/recording/review";
import { useAnonymous } from "@/ui/anonymous";
import { useStorePart } from "@/ui/store";
import { bySample, photoAt, type Samples } from "./faces";
import type { Playhead, PlayState } from "./playhead";

/** Faces are fetched in windows of a few seconds, which overlap so that boxes glide across their seams. */
const WINDOW = 4;
const OVERLAP = 1;
const NONE: Samples = { times: [], faces: [], longestGap: 0 };

function windowQuery(id: number, index: number, outlines: boolean, sampleRate: number) {
  const span = { start: Math.max(0, index * WINDOW - OVERLAP), end: (index + 1) * WINDOW + OVERLAP };
  return queryOptions({
    ...resultsQuery(id, "faces", span, outlines),
    structuralSharing: false,
    async queryFn({ signal }) {
      const params = { path: { id }, query: { ...span, outlines } };
      return bySample(await dataOf(api.GET("/api/v1/recordings/{id}/readings/", { params, signal })), sampleRate);
    },
  });
}

export const prefetchFacesAt = (id: number, t: number, outlines: boolean, sampleRate: number) =>
  queryClient.prefetchQuery(windowQuery(id, Math.floor(t / WINDOW), outlines, sampleRate));

/** What it takes to show a recording. */
export type Playable = Pick<Recording, "id" | "kind" | "width" | "height" | "playback" | "plays_copy" | "photo_times">;

/** The time of the picture that the player shows. */
export const shownTime = ({ kind, photo_times }: Playable, { t, frameTime }: PlayState) =>
  kind === "video" ? (frameTime ?? t) : photoAt(photo_times, t);

/** The faces around the playhead. While it plays, those ahead are fetched in time. */
export function useSamplesOf(recording: Playable, playhead: Playhead, length: number): Samples {
  const anonymous = useAnonymous();
  const rate = useVocabulary().sample_rate;
  const index = useStorePart(playhead, (state) => Math.floor(shownTime(recording, state) / WINDOW));
  const ahead = useStorePart(playhead, ({ playing, speed }) => (playing ? Math.ceil(speed / 2) : 0));

  useEffect(() => {
    for (let next = index + 1; next <= index + ahead && next * WINDOW < length; next++) {
      void queryClient.prefetchQuery(windowQuery(recording.id, next, anonymous, rate));
    }
  }, [recording.id, index, ahead, length, anonymous, rate]);

  return (
    useQuery({ ...windowQuery(recording.id, index, anonymous, rate), placeholderData: (previous) => previous }).data ??
    NONE
  );
}

export function useSamples(): Samples {
  const { recording, playhead, length } = useReview();
  return useSamplesOf(recording, playhead, length);
}
