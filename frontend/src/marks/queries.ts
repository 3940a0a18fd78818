import { useMutation, useQuery } from "@tanstack/react-query";
import { allRows, refresh } from "@/api/cache";
import { api, byId, dataOf } from "@/api/client";
import type { QueryOf, Recording, Schemas } from "@/api/types";
import type { Span } from "@/timeline/span";

export type Mark = Schemas["Mark"];

export const refreshMarks = () => void refresh(["marks"]);

/** Those of a recording, or those between `after` and `before` on the cameras' clock. */
export function useMarks(query: QueryOf<"/api/v1/marks/">) {
  const page = (cursor?: string) =>
    dataOf(api.GET("/api/v1/marks/", { params: { query: { ...query, cursor, limit: 500 } } }));
  return useQuery({ queryKey: ["marks", query], queryFn: () => allRows(page) }).data ?? [];
}

/** In order of time, and all in the recording's seconds. */
export function useMarksOn({ id, started_at }: Recording): (Mark & Span)[] {
  const seconds = (when: string | null) => Math.max(0, (Date.parse(when ?? "") - Date.parse(started_at ?? "")) / 1000);
  return useMarks({ recording: id })
    .map((mark) => ({
      ...mark,
      start: mark.start ?? seconds(mark.started_at),
      end: mark.end ?? seconds(mark.ended_at),
    }))
    .sort((a, b) => a.start - b.start);
}

export const useDeleteMark = () =>
  useMutation({
    mutationFn: (id: number) => dataOf(api.DELETE("/api/v1/marks/{id}/", byId(id))),
    onSettled: refreshMarks,
  });
