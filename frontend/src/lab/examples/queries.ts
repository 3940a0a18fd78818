import { useMutation } from "@tanstack/react-query";
import { queryClient, refresh, replaceInLists, useList } from "@/api/cache";
import { api, dataOf } from "@/api/client";
import type { Schemas } from "@/api/types";
import { useSources } from "@/sources/queries";
import { confirmDeletion } from "@/ui/dialogs";
import { count } from "@/ui/words";
import { useStart } from "../queries";
import { useScope } from "../scope";

export type Example = Schemas["Example"];
export type Show = Schemas["ShowEnum"];

const MOST_IN_ONE_CALL = 1000;
const PAGE = 120;

export function useExamples(show: Show) {
  const source = useScope();
  return useList(["lab", "examples", source, show], (cursor) =>
    dataOf(api.GET("/api/v1/lab/examples/", { params: { query: { source, show, cursor, limit: PAGE } } })),
  );
}

export const refreshExamples = () => ["examples", "counts"].forEach((name) => void refresh(["lab", name]));

/** Stores the labels that these examples carry. They show at once, and stay in their places in the grid. */
export function useLabel() {
  const { mutate } = useMutation({
    scope: { id: "labels" },
    async mutationFn(examples: Example[]) {
      for (const label of new Set(examples.map(({ label }) => label as Schemas["LabelEnum"] | null))) {
        const ids = examples.filter((example) => example.label === label).map(({ id }) => id);
        while (ids.length)
          await dataOf(
            api.POST("/api/v1/lab/examples/label/", { body: { ids: ids.splice(0, MOST_IN_ONE_CALL), label } }),
          );
      }
    },
    onSuccess: () => void refresh(["lab", "counts"]),
    onError: refreshExamples,
  });
  return (examples: Example[]) => {
    void queryClient.cancelQueries({ queryKey: ["lab", "examples"] });
    examples.forEach((example) => replaceInLists(["lab", "examples"], example));
    mutate(examples);
  };
}

/** Says what would go, and deletes it if the person agrees. */
export function useDeleteExamples() {
  const source = useScope();
  const known = useSources().data;
  const send = (body: Schemas["ExampleDeletionRequest"]) =>
    dataOf(api.POST("/api/v1/lab/examples/delete/", { body: { ...body, source } }));
  const deletion = useMutation({ mutationFn: send, onSuccess: refreshExamples });
  return useMutation({
    mutationFn: (which: Schemas["ExampleDeletionRequest"]) => send({ ...which, dry_run: true }),
    onSuccess({ examples, models, sources }, which) {
      const names = sources.map((user) => known?.find(({ id }) => id === user)?.name);
      const consequence = [
        "Maps and comparisons that used them are deleted too. The recordings stay.",
        models.length > 0 && `These models hold some of them and will be retired: ${models.join(", ")}.`,
        ...new Set(names.map((name) => `${name ? `“${name}”` : "Another source"} will go back to the default model.`)),
      ]
        .filter(Boolean)
        .join(" ");
      confirmDeletion(`Delete ${count(examples, "example")}?`, consequence, () => deletion.mutate(which));
    },
  }).mutate;
}

export const useCollectSpan = () =>
  useStart((body: Schemas["SpanRequest"]) => dataOf(api.POST("/api/v1/lab/stretches/", { body })));
