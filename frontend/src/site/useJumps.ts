import { useMutation } from "@tanstack/react-query";
import { secondsOf } from "./clock";
import { type Alert, fetchCameras } from "./queries";
import { useSite } from "./site";

/** Enough to see the faces before they change. */
const LEAD_IN = 3;

/** Moving the playhead, with the cameras that saw that moment. */
export function useJumps() {
  const { clock, ids, showCameras, closeUp } = useSite();
  // Of several calls, only the last one's `onSuccess` runs.
  const { mutate } = useMutation({ mutationFn: (t: number) => fetchCameras(t, ids) });

  return {
    showMoment(t: number, wanted: number[]) {
      clock.seek(t);
      mutate(t, { onSuccess: ({ sources }) => showCameras(wanted, sources) });
    },
    playAlerts(alerts: Alert[]) {
      const t = secondsOf(alerts[0].started_at) - LEAD_IN;
      closeUp(t);
      mutate(t, {
        onSuccess({ sources }) {
          showCameras(
            alerts.map(({ source }) => source),
            sources,
          );
          clock.play();
        },
      });
    },
  };
}
