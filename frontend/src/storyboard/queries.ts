import { useMutation, useQuery } from "@tanstack/react-query";
import { queryClient } from "@/api/cache";
import { api, byId, dataOf } from "@/api/client";
import type { Scene } from "@/api/types";
import { resultsQuery } from "@/recording/results";
import { useDraftNames } from "@/ui/drafts";

export const storyboardQuery = (id: number) => ({
  ...resultsQuery(id, "storyboard"),
  queryFn: () => dataOf(api.GET("/api/v1/recordings/{id}/storyboard/", byId(id))),
});

export const useStoryboard = (id: number) => useQuery(storyboardQuery(id));

export const useCorrections = (id: number) =>
  useQuery({
    ...resultsQuery(id, "corrections"),
    queryFn: () => dataOf(api.GET("/api/v1/recordings/{id}/corrections/", byId(id))),
  }).data ?? [];

export const captionDraftOf = (recording: number, { id, t }: Scene) => `caption in ${recording} ${id} ${t}`;

/** Frames that were dropped or replaced while their caption was being changed. Saving it adds the frame again. */
export function useVanishedScenes(recording: number, scenes: Scene[]): Scene[] {
  return useDraftNames(`caption in ${recording} `)
    .map((name) => name.split(" ").map(Number))
    .filter(([id]) => !scenes.some((scene) => scene.id === id))
    .map(([id, t]) => ({ id, t, caption: "", box: null, flag: null, edited: true }));
}

export function useStoryboardEdits(id: number) {
  const { mutate, mutateAsync } = useMutation({
    mutationFn: (edit: () => Parameters<typeof dataOf<unknown>>[0]) => dataOf(edit()),
    // Awaited, so that a draft gives way to the saved caption and not to the old one.
    onSuccess: () => queryClient.invalidateQueries({ queryKey: storyboardQuery(id).queryKey }),
  });
  const byScene = (scene: number) => ({ params: { path: { id, scene } } });
  const add = (t: number, caption?: string) =>
    api.POST("/api/v1/recordings/{id}/storyboard/", { ...byId(id), body: { t, caption } });
  return {
    add: (t: number) => mutate(() => add(t)),
    caption: ({ id: scene, t }: Scene, caption: string) =>
      mutateAsync(async () => {
        const path = "/api/v1/recordings/{id}/storyboard/{scene}/";
        const reply = await api.PATCH(path, { ...byScene(scene), body: { caption } });
        return reply.response.status === 404 ? add(t, caption) : reply;
      }),
    drop: (scene: number) => mutate(() => api.DELETE("/api/v1/recordings/{id}/storyboard/{scene}/", byScene(scene))),
    reset: () => mutate(() => api.POST("/api/v1/recordings/{id}/storyboard/reset/", byId(id))),
  };
}
