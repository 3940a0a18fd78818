import { useMutation, useQuery } from "@tanstack/react-query";
import { queryClient, refresh, refreshAll, replaceInLists, useList } from "@/api/cache";
import { api, byId, dataOf } from "@/api/client";
import type { QueryOf, Recording, Schemas } from "@/api/types";

export type Filters = QueryOf<"/api/v1/recordings/">;

const MOST_IN_ONE_CALL = 1000;

export const isBusy = ({ status }: Recording) => status === "queued" || status === "running";

export function useRecordings(filters: Filters) {
  return useList(["recordings", filters], (cursor) =>
    dataOf(api.GET("/api/v1/recordings/", { params: { query: { ...filters, cursor } } })),
  );
}

// The sockets say when it changes; a moment of freshness spares the page a second fetch after its loader.
export const recordingQuery = (id: number) => ({
  staleTime: 2000,
  queryKey: ["recording", id],
  queryFn: () => dataOf(api.GET("/api/v1/recordings/{id}/", byId(id))),
});

export const useRecording = (id: number) => useQuery(recordingQuery(id));

export function rememberRecording(recording: Recording) {
  queryClient.setQueryData<Recording>(["recording", recording.id], (known) => known && recording);
  const before = replaceInLists(["recordings"], recording);
  if (!isBusy(recording)) void refresh(["keeping"]);
  // Progress alone changes no list's members.
  const filtered = ["status", "kind", "source", "name", "started_at", "alerts", "open_alerts", "on_hold"] as const;
  const sameLevel = isBusy(recording) || before?.coverage?.level === recording.coverage?.level;
  if (sameLevel && filtered.every((field) => before?.[field] === recording[field])) return;
  refreshAll("recordings", "sources", "flags");
}

export function useChangeRecording(id: number) {
  return useMutation({
    mutationFn: (body: Schemas["PatchedRecordingRequest"]) =>
      dataOf(api.PATCH("/api/v1/recordings/{id}/", { ...byId(id), body })),
    onSuccess: rememberRecording,
  });
}

export function useDeletionPreview() {
  return useMutation({
    mutationFn: (ids: number[]) => dataOf(api.POST("/api/v1/recordings/deletion-preview/", { body: { ids } })),
  });
}

/** Its result is the ids that a hold kept from deletion. */
export function useBulkAction() {
  return useMutation({
    async mutationFn({ ids, ...action }: Schemas["BulkActionRequest"]) {
      const held: number[] = [];
      for (let first = 0; first < ids.length; first += MOST_IN_ONE_CALL) {
        const result = await dataOf(
          api.POST("/api/v1/recordings/bulk/", {
            body: { ...action, ids: ids.slice(first, first + MOST_IN_ONE_CALL) },
          }),
        );
        held.push(...result.held);
      }
      return held;
    },
    onSettled: () => void refresh(["recordings"]),
  });
}
