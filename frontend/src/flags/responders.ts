import { useMutation } from "@tanstack/react-query";
import { sessionQuery } from "@/account/session";
import { queryClient, refreshAll } from "@/api/cache";
import { api, byId, dataOf } from "@/api/client";
import type { Flag } from "@/api/types";
import { tell } from "@/ui/dialogs";
import { rememberFlag } from "./queries";
import { placeAndTime } from "./wording";

const PATH = "/api/v1/flags/{id}/responder/";
const NEWS_MILLISECONDS = 60_000;

/** When each alert was taken on, as this page last heard it. */
const heard = new Map<number, string>();

/** Returns a function that says "I'm on it", in place of whoever is shown, or takes that back. */
export function useRespond({ id, responder }: Flag) {
  return useMutation({
    mutationFn: (onIt: boolean) =>
      dataOf(
        onIt
          ? api.POST(PATH, { ...byId(id), body: { instead_of: responder || undefined } })
          : api.DELETE(PATH, byId(id)),
      ),
    onSuccess: rememberFlag,
    onError: () => refreshAll("flags", "flag"),
  }).mutate;
}

/** Tells any page that a colleague has just taken an alert on. `now` is by the server's clock. */
export function tellOfResponder(flag: Flag, now: number) {
  const { id, responder, responded_at } = flag;
  if (!responded_at || heard.get(id) === responded_at || now - Date.parse(responded_at) > NEWS_MILLISECONDS) return;
  heard.set(id, responded_at);
  const me = queryClient.getQueryData(sessionQuery.queryKey)?.user?.name;
  if (responder !== me) tell(`${responder} is on it: ${placeAndTime(flag)}`);
}
