import { useEffect } from "react";
import { queryClient, refresh } from "@/api/cache";
import { useSocket } from "@/api/socket";
import type { Message, Recording } from "@/api/types";
import { rememberFlag } from "@/flags/queries";
import type { Span } from "@/timeline/span";

type Part = "timeline" | "faces" | "reading" | "storyboard" | "corrections";

/** The key of a part of a recording's results. They stay fresh until its socket says otherwise. */
export const resultsQuery = (id: number, part: Part, ...rest: unknown[]) => ({
  queryKey: ["results", id, part, ...rest],
  staleTime: Infinity,
  gcTime: 15_000,
});

export const refreshResults = (id: number, ...parts: Part[]) =>
  parts.forEach((part) => void refresh(["results", id, part]));

function refreshFaces(id: number, { start, end }: Span) {
  for (const { queryKey } of queryClient.getQueryCache().findAll({ queryKey: ["results", id, "faces"] })) {
    const window = queryKey[3] as Span;
    if (window.start <= end && window.end >= start) void refresh(queryKey);
  }
}

function apply(id: number, message: Message) {
  switch (message.type) {
    case "readings":
      refreshFaces(id, message.readings);
      return refreshResults(id, "timeline", "reading");
    case "flag":
      // The workspace's socket brings the alerts.
      if (!message.flag.alert) rememberFlag(message.flag);
      return refreshResults(id, "timeline");
    case "storyboard":
      return refreshResults(id, "storyboard");
    case "corrections":
    case "flags":
    case "reset":
      return void refresh(["results", id]);
  }
}

/** Follows the analysis as it runs, and other people's edits. */
export function useLiveResults({ id, sequence }: Recording) {
  useSocket(`/recordings/${id}/socket/`, (message) => apply(id, message), sequence);
  // Nothing keeps them fresh once the page is left.
  useEffect(() => () => void queryClient.invalidateQueries({ queryKey: ["results", id], refetchType: "none" }), [id]);
}
