import { useMutation, useQuery } from "@tanstack/react-query";
import { allRows, queryClient, refresh } from "@/api/cache";
import { api, byId, dataOf } from "@/api/client";

// Under "sources", so that the workspace's socket refreshes them.
const KEY = ["sources", "snoozes"];
const [SOONEST, LATEST] = [2000, 60_000];
const ALARM_WAIT = 3000;

const fetchSnoozes = (signal?: AbortSignal) =>
  allRows((cursor) => dataOf(api.GET("/api/v1/snoozes/", { params: { query: { limit: 500, cursor } }, signal })));

/** Nothing announces that a snooze has run out, and the server's clock decides, so it is asked around that time. */
export const useSnoozes = () =>
  useQuery({
    queryKey: KEY,
    queryFn: () => fetchSnoozes(),
    staleTime: Infinity,
    refetchIntervalInBackground: true,
    refetchInterval({ state: { data = [], dataUpdatedAt } }) {
      const left = data.map(({ until }) => Date.parse(until) - dataUpdatedAt);
      return left.length > 0 && Math.max(SOONEST, Math.min(LATEST, ...left));
    },
  });

const lastKnownSnoozes = () =>
  queryClient
    .getQueryData<Awaited<ReturnType<typeof fetchSnoozes>>>(KEY)
    ?.filter(({ until }) => Date.parse(until) > Date.now()) ?? [];

/** Asked afresh for an alarm, which cannot wait long for a busy server. */
export async function snoozedNow() {
  const snoozes = await fetchSnoozes(AbortSignal.timeout(ALARM_WAIT)).catch(lastKnownSnoozes);
  return snoozes.map(({ source }) => source);
}

/** For so many minutes, or with null no longer. */
export const useSetSnooze = (source: number) =>
  useMutation({
    async mutationFn(minutes: number | null) {
      const path = "/api/v1/sources/{id}/snooze/";
      if (minutes) await dataOf(api.POST(path, { ...byId(source), body: { minutes } }));
      else await dataOf(api.DELETE(path, byId(source)));
    },
    onSuccess: () => refresh(KEY),
  });
