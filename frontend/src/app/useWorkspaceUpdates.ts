import { useAlarm } from "@/alerts/useAlarm";
import { queryClient, refresh, refreshAll } from "@/api/cache";
import { useSocket } from "@/api/socket";
import type { Message } from "@/api/types";
import { rememberFlag } from "@/flags/queries";
import { tellOfResponder } from "@/flags/responders";
import { rememberRecording } from "@/library/queries";
import { refreshSite } from "@/site/updates";
import { retryPictures } from "@/ui/Picture";

function apply(message: Message) {
  switch (message.type) {
    case "ready":
      retryPictures();
      return refreshAll("session", "recordings", "recording", "flags", "flag", "sources", "marks", "incidents");
    case "recording":
      return rememberRecording(message.recording);
    case "recording.deleted":
      void queryClient.resetQueries({ queryKey: ["recording", message.id] });
      return refreshAll("recordings", "flags", "sources");
    case "flag":
      refreshAll("incidents");
      tellOfResponder(message.flag, message.seq);
      return rememberFlag(message.flag);
    case "flags":
      return refreshAll("recordings", "flags", "flag", "sources");
    case "lab":
      return void refresh(["lab", "tasks"]);
    case "source":
      return refreshAll("recordings", "flags", "sources", "marks", "incidents", "keeping");
  }
}

/** Keeps every list up to date with what workers and other people do. Returns whether the connection is lost. */
export function useWorkspaceUpdates() {
  const alarm = useAlarm();
  return useSocket("/socket/", (message) => {
    apply(message);
    if (message.type !== "lab") refreshSite();
    void alarm(message);
  });
}
