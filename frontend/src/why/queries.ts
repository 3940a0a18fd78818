import { useMutation, useQuery } from "@tanstack/react-query";
import { api, byId, dataOf } from "@/api/client";
import type { Reading } from "@/api/types";
import { sampleAt } from "@/player/faces";
import { shownTime, useSamples } from "@/player/useSamples";
import { refreshResults, resultsQuery } from "@/recording/results";
import { useReview } from "@/recording/review";
import { useStorePart } from "@/ui/store";

/** A track's reading at the playhead. During playback it is fetched once a second. */
export function useReading(track: number) {
  const { recording, playhead } = useReview();
  const { id, analysis } = recording;
  const samples = useSamples();
  const t = useStorePart(playhead, (state) =>
    state.playing
      ? Math.floor(state.t / state.speed) * state.speed
      : sampleAt(samples, shownTime(recording, { ...state, frameTime: null })),
  );
  return useQuery<Reading>({
    ...resultsQuery(id, "reading", analysis, track, t),
    queryFn: ({ signal }) =>
      dataOf(api.GET("/api/v1/recordings/{id}/reading/", { params: { path: { id }, query: { track, t } }, signal })),
    placeholderData: (previous, query) =>
      previous?.track === track && query?.queryKey[3] === analysis ? previous : undefined,
  });
}

/** Sets a reading's label or, given null, goes back to the model's. */
export function useCorrect({ track, t, correction }: Reading) {
  const { id } = useReview().recording;
  return useMutation({
    async mutationFn(expression: string | null) {
      if (expression)
        await dataOf(api.POST("/api/v1/recordings/{id}/corrections/", { ...byId(id), body: { track, t, expression } }));
      else if (correction)
        await dataOf(
          api.DELETE("/api/v1/recordings/{id}/corrections/{correction}/", {
            params: { path: { id, correction: correction.id } },
          }),
        );
    },
    onSuccess: () => refreshResults(id, "reading"),
  }).mutate;
}
