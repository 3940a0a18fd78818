import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { allRows, queryClient, refresh } from "@/api/cache";
import { api, byId, dataOf } from "@/api/client";
import type { Schemas, Source } from "@/api/types";
import { askFirst } from "@/ui/dialogs";
import { count } from "@/ui/words";

export type SourceChanges = Schemas["PatchedSourceRequest"];

const FLAG_SETTINGS = ["sensitivity", "group_size", "reach", "ignored_zones"];

const fetchSources = () =>
  allRows((cursor) => dataOf(api.GET("/api/v1/sources/", { params: { query: { limit: 500, cursor } } })));

// The workspace's socket says when they change.
export const sourcesQuery = queryOptions({ queryKey: ["sources"], queryFn: fetchSources, staleTime: Infinity });

export const useSources = () => useQuery(sourcesQuery);

export function useGroups() {
  const groups = new Set(useSources().data?.map(({ group }) => group));
  return [...groups].filter(Boolean).sort(new Intl.Collator(undefined, { numeric: true }).compare);
}

const CAMERA_PAUSE = 5000;

/** No socket announces what a camera has been able to read, so that is asked for now and then. */
export const useSourceCoverage = ({ id, camera }: Source) =>
  useQuery({
    queryKey: ["sources", id, "coverage"],
    queryFn: () => dataOf(api.GET("/api/v1/sources/{id}/coverage/", byId(id))),
    ...(camera && { refetchInterval: CAMERA_PAUSE }),
  });

export const sourceOptions = (sources: Source[]) => sources.map(({ id, name }) => ({ value: String(id), label: name }));

async function rememberSource(source: Source) {
  await queryClient.cancelQueries(sourcesQuery);
  queryClient.setQueryData(sourcesQuery.queryKey, (all = []) =>
    [...all.filter(({ id }) => id !== source.id), source].sort((a, b) => a.id - b.id),
  );
  void refresh(sourcesQuery.queryKey);
}

export function useAddSource() {
  return useMutation({
    mutationFn: (body: Schemas["SourceRequest"]) => dataOf(api.POST("/api/v1/sources/", { body })),
    onSuccess: rememberSource,
    meta: { showsError: true },
  });
}

const patchSource = (id: number, body: SourceChanges) =>
  dataOf(api.PATCH("/api/v1/sources/{id}/", { ...byId(id), body }));

/** For a form that waits for the answer, and shows a refusal itself. */
export function useChangeSource(id: number) {
  return useMutation({
    mutationFn: (body: SourceChanges) => patchSource(id, body),
    onSuccess: rememberSource,
    meta: { showsError: true },
  });
}

export function useDeleteSource(id: number) {
  return useMutation({
    mutationFn: () => dataOf(api.DELETE("/api/v1/sources/{id}/", byId(id))),
    onSuccess: () => void refresh(sourcesQuery.queryKey),
  });
}

/** Resolves to whether the person wants a change, which is asked only if it may take alerts out of the queue. */
async function isWanted(id: number, body: SourceChanges) {
  const { removed, unchecked } = await dataOf(api.POST("/api/v1/sources/{id}/preview/", { ...byId(id), body }));
  if (!removed && !unchecked) return true;
  const effects = [
    removed && `This removes ${count(removed, "open alert")} from the queue.`,
    unchecked && `${count(unchecked, "open alert")} could not be tried in time, and may go${removed ? " too" : ""}.`,
    "Links to them keep working, and they come back if you undo the change.",
  ];
  return new Promise<boolean>((answer) =>
    askFirst(
      "Change when flags are raised?",
      effects.filter(Boolean).join(" "),
      "Change",
      () => answer(true),
      () => answer(false),
    ),
  );
}

/** A source as the person has set it, ahead of the server. `preview` only shows a change, and `save` also sends it. */
export function useSourceEditor(source: Source) {
  const [draft, setDraft] = useState<SourceChanges>({});
  const { mutate, isPending } = useMutation({
    scope: { id: `source ${source.id}` },
    async mutationFn(body: SourceChanges) {
      const changesFlags = Object.keys(body).some((name) => FLAG_SETTINGS.includes(name));
      if (!changesFlags || (await isWanted(source.id, body))) await rememberSource(await patchSource(source.id, body));
    },
    onSettled: (_source, _error, sent) =>
      setDraft((draft) =>
        Object.fromEntries(
          Object.entries(draft).filter(([name, value]) => value !== sent[name as keyof SourceChanges]),
        ),
      ),
  });
  const preview = (changes: SourceChanges) => setDraft((draft) => ({ ...draft, ...changes }));
  function save(changes: SourceChanges) {
    preview(changes);
    mutate(changes);
  }
  return { source: { ...source, ...draft }, preview, save, saving: isPending };
}

export type SourceEditor = ReturnType<typeof useSourceEditor>;
