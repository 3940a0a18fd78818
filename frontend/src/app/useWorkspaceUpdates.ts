import { useAlarm } from "@/alerts/useAlarm";
import { queryClient, refresh } from "@/api/cache";
import { useSocket } from "@/api/socket";
import type { Message } from "@/api/types";
import { rememberFlag } from "@/flags/queries";
import { tellOfResponder } from "@/flags/responders";
import { rememberRecording } from "@/library/queries";
import { retryPictures } from "@/ui/Picture";

const refreshAll = (...names: string[]) => names.forEach((name) => void refresh([name]));

function apply(message: Message) {
  switch (message.type) {
    case "ready":
      retryPictures();
      return refreshAll("session", "recordings", "recording", "flags", "flag", "sources");
    case "recording":
      return rememberRecording(message.recording);
    case "recording.deleted":
      void queryClient.resetQueries({ queryKey: ["recording", message.id] });
      return refreshAll("recordings", "flags", "sources");
    case "flag":
      tellOfResponder(message.flag, message.seq);
      return rememberFlag(message.flag);
    case "flags":
      return refreshAll("recordings", "flags", "flag", "sources");
    case "lab":
      return void refresh(["lab", "tasks"]);
    case "source":
      return refreshAll("recordings", "flags", "sources");
  }
}

/** Keeps every list up to date with what workers and other people do. Returns whether the connection is lost. */
export function useWorkspaceUpdates() {
  const alarm = useAlarm();
  return useSocket("/socket/", (message) => {
    apply(message);
    void alarm(message);
  });
}
