import { useMutation, useMutationState } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import { useRole } from "@/account/session";
import { queryClient, refresh, refreshAll } from "@/api/cache";
import { api, byId, dataOf } from "@/api/client";
import type { Flag, FlagStatus, Schemas } from "@/api/types";
import { writeComment } from "@/ui/CommentThread";
import { tell, tellFailure } from "@/ui/dialogs";
import { useDraft } from "@/ui/drafts";
import type { Shortcut } from "@/ui/shortcuts";
import { Store, useStore } from "@/ui/store";
import { count } from "@/ui/words";
import { rememberFlag } from "./queries";

interface Verdict {
  id: number;
  status: FlagStatus;
  comment?: string;
}

export type Seen = Schemas["SeenFlag"];

const MOST_IN_ONE_CALL = 500;

/** How long a change must have been on the screen before a person can have taken it in. */
export const NOTICING_MILLISECONDS = 1500;

/** The flags that were judged or commented on in this tab, the latest last. A list was dismissed together. */
const reviewed = new Store<(number | Seen[])[]>([]);

/** The version of each flag that this person has seen. The server refuses a verdict on any but the latest. */
const seen = new Map<number, number>();

// One scope runs them in turn, so that an undo never overtakes its verdict.
const scope = { id: "verdicts" };

export const commentDraftOf = (flag?: Flag) => `comment on flag ${flag?.id}`;

async function remember(flag: Flag) {
  // A list that is on its way was read before the verdict.
  await queryClient.cancelQueries({ queryKey: ["flags"] });
  rememberFlag(flag);
}

function useSeen(flag?: Flag) {
  const { id, version = 0 } = flag ?? {};
  const see = useEffectEvent(() => void (id && seen.set(id, Math.max(version, seen.get(id) ?? 0))));
  useEffect(() => see(), [id]);
  useEffect(() => {
    const timer = setTimeout(see, NOTICING_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [id, version]);
}

/** Returns a function that judges the flag on show, together with the comment that is being written on it. */
export function useJudge(flag: Flag | undefined, onJudged?: (flag: Flag, status: FlagStatus) => void) {
  const draft = useDraft(commentDraftOf(flag));
  useSeen(flag);
  const { mutate, mutateAsync } = useMutation({
    scope,
    mutationKey: ["verdict"],
    async mutationFn({ id, status, comment }: Verdict) {
      const body = { status, note: comment, version: seen.get(id) };
      const judged = await dataOf(api.POST("/api/v1/flags/{id}/verdict/", { ...byId(id), body }));
      seen.set(id, judged.version);
      reviewed.set([...reviewed.get(), id]);
      await remember(judged);
    },
    onError: () => refreshAll("flags", "flag"),
  });
  return async (status: FlagStatus) => {
    if (!flag) return;
    const unsent = draft.get();
    if (!unsent || unsent.saving) mutate({ id: flag.id, status });
    else if (!(await draft.save((comment) => mutateAsync({ id: flag.id, status, comment })))) return;
    onJudged?.(flag, status);
  };
}

/** Returns the flags that were changed, and says why any were not. */
async function inBulk(action: Schemas["BulkVerdictRequest"]["action"], flags: Seen[]) {
  const { changed, refused } = await dataOf(api.POST("/api/v1/flags/bulk/", { body: { action, flags } }));
  changed.forEach(({ id, version }) => seen.set(id, version));
  if (refused.length)
    tellFailure(new Error(`${count(refused.length, "alert was", "alerts were")} not changed. ${refused[0].error}`));
  return changed;
}

export function useDismissSeveral() {
  return useMutation({
    scope,
    mutationKey: ["dismissal"],
    async mutationFn(flags: Seen[]) {
      for (let first = 0; first < flags.length; first += MOST_IN_ONE_CALL) {
        const changed = await inBulk("dismiss", flags.slice(first, first + MOST_IN_ONE_CALL));
        if (changed.length) reviewed.set([...reviewed.get(), changed]);
      }
    },
    // Awaited, so that they do not come back into the list for a moment.
    onSettled: () => queryClient.invalidateQueries({ queryKey: ["flags"] }),
  }).mutate;
}

export function useComment({ id }: Flag) {
  return useMutation({
    scope,
    async mutationFn(text: string) {
      const flag = await dataOf(api.POST("/api/v1/flags/{id}/comments/", { ...byId(id), body: { text } }));
      reviewed.set([...reviewed.get(), id]);
      await remember(flag);
    },
  }).mutateAsync;
}

/** Returns a function that gives a flag's status, counting verdicts that are still on their way. */
export function useStatusOf() {
  const pending = useMutationState({
    filters: { mutationKey: ["verdict"], status: "pending" },
    select: ({ state }) => state.variables as Verdict,
  });
  const dismissals = useMutationState({
    filters: { mutationKey: ["dismissal"], status: "pending" },
    select: ({ state }) => state.variables as Seen[],
  });
  const dismissed = new Set(dismissals.flat().map(({ id }) => id));
  return (flag: Flag) =>
    pending.findLast(({ id }) => id === flag.id)?.status ?? (dismissed.has(flag.id) ? "dismissed" : flag.status);
}

export function useUndo(onUndone: (flag: Flag) => void) {
  const { mutate } = useMutation({
    scope,
    async mutationFn() {
      const last = reviewed.get().at(-1);
      if (!last) return tell("There is nothing to undo.");
      reviewed.set(reviewed.get().slice(0, -1));
      if (Array.isArray(last)) {
        // Verdicts of this tab that were given and undone since then have raised the versions.
        await inBulk(
          "undo",
          last.map(({ id, version }) => ({ id, version: seen.get(id) ?? version })),
        );
        return void refresh(["flags"]);
      }
      const flag = await dataOf(api.DELETE("/api/v1/flags/{id}/verdict/", byId(last)));
      seen.set(last, flag.version);
      await remember(flag);
      onUndone(flag);
    },
  });
  return { undo: () => mutate(), canUndo: useStore(reviewed).length > 0 };
}

/** The keys that judge the selected flag, the same on every page. */
export function useVerdictShortcuts(give: (status: FlagStatus) => void, undo: () => void): Shortcut[] {
  if (!useRole()("reviewer")) return [];
  return [
    { keys: ["c"], label: "Confirm", run: () => give("confirmed") },
    { keys: ["d"], label: "Dismiss", run: () => give("dismissed") },
    { keys: ["n"], label: "Write a comment", run: writeComment },
    { keys: ["u"], label: "Undo", run: undo },
  ];
}
