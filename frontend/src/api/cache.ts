import {
  type InfiniteData,
  infiniteQueryOptions,
  MutationCache,
  notifyManager,
  QueryCache,
  QueryClient,
  type QueryKey,
  useInfiniteQuery,
} from "@tanstack/react-query";
import { tellFailure } from "@/ui/dialogs";
import { ApiError, cursorOf } from "./client";

declare module "@tanstack/react-query" {
  interface Register {
    /** A failed change is announced, unless its form shows the error itself. */
    mutationMeta: { showsError?: boolean };
  }
}

const passes = (error: Error | null) => error instanceof ApiError && error.passes;

function noticeSignOut(error: Error) {
  if (error instanceof ApiError && error.status === 401) void refresh(["session"]);
}

// By default a timer tells components of a change, and a quick second key press would act on the list before it.
notifyManager.setScheduler(queueMicrotask);

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({
    onError(error, _variables, _result, mutation) {
      noticeSignOut(error);
      if (!mutation.meta?.showsError) tellFailure(error);
    },
  }),
  // A browser on a machine with no network calls itself offline, and yet reaches Mien there: hence "always".
  defaultOptions: {
    queries: {
      networkMode: "always",
      refetchOnWindowFocus: false,
      retry: (failures, error) => failures < 1 && passes(error),
      refetchInterval: ({ state }) => passes(state.error) && 3000,
    },
    mutations: { networkMode: "always" },
  },
});

const REFRESH_PAUSE = 400;
const askedAgain = new Map<string, boolean>();

/** Fetches queries again. However often it is called, one round runs at a time, and the last call is not lost. */
export async function refresh(queryKey: QueryKey) {
  const name = JSON.stringify(queryKey);
  if (askedAgain.has(name)) return void askedAgain.set(name, true);
  do {
    // A fetch that is under way may have been answered before the change.
    askedAgain.set(name, queryClient.isFetching({ queryKey }) > 0);
    await queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false });
    await new Promise((resolve) => setTimeout(resolve, REFRESH_PAUSE));
  } while (askedAgain.get(name));
  askedAgain.delete(name);
}

export const refreshAll = (...names: string[]) => names.forEach((name) => void refresh([name]));

interface ListPage<Row> {
  results: Row[];
  next: string | null;
}

type PageFetcher<Row> = (cursor?: string) => Promise<ListPage<Row>>;

/** Every page of a list that stays short. */
export async function allRows<Row>(fetchPage: PageFetcher<Row>, cursor?: string): Promise<Row[]> {
  const { results, next } = await fetchPage(cursor);
  return next ? [...results, ...(await allRows(fetchPage, cursorOf(next)))] : results;
}

/** A paged list, whose `data` is the rows so far. */
export function listQuery<Row>(queryKey: QueryKey, fetchPage: PageFetcher<Row>) {
  return infiniteQueryOptions({
    queryKey,
    queryFn: ({ pageParam }) => fetchPage(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => cursorOf(next),
    select: ({ pages }) => pages.flatMap((page) => page.results),
  });
}

export const useList = <Row>(queryKey: QueryKey, fetchPage: PageFetcher<Row>) =>
  useInfiniteQuery(listQuery(queryKey, fetchPage));

/** Replaces a row in every list that holds it, and returns what it was. */
export function replaceInLists<Row extends { id: number }>(queryKey: QueryKey, row: Row): Row | undefined {
  let before: Row | undefined;
  const replace = (old: Row) => {
    if (old.id !== row.id) return old;
    before = old;
    return row;
  };
  queryClient.setQueriesData<InfiniteData<ListPage<Row>>>(
    { queryKey },
    (list) => list && { ...list, pages: list.pages.map((page) => ({ ...page, results: page.results.map(replace) })) },
  );
  return before;
}
