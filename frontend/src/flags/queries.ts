import { skipToken, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { listQuery, queryClient, refresh, replaceInLists } from "@/api/cache";
import { api, byId, dataOf, isGone } from "@/api/client";
import type { Flag, QueryOf } from "@/api/types";

export function flagsQuery(query: QueryOf<"/api/v1/flags/">) {
  return listQuery(["flags", query], (cursor) =>
    dataOf(api.GET("/api/v1/flags/", { params: { query: { ...query, cursor } } })),
  );
}

export const useFlags = (query: QueryOf<"/api/v1/flags/">) => useInfiniteQuery(flagsQuery(query));

/** Undefined while it loads. */
export function useFlag(id: number | null) {
  const { data, error } = useQuery({
    queryKey: ["flag", id],
    queryFn: id ? () => dataOf(api.GET("/api/v1/flags/{id}/", byId(id))) : skipToken,
  });
  return isGone(error) ? undefined : data;
}

export function rememberFlag(flag: Flag) {
  queryClient.setQueryData<Flag>(["flag", flag.id], (known) => known && flag);
  replaceInLists(["flags"], flag);
  void refresh(["flags"]);
  if (flag.alert) void refresh(["sources"]);
}
