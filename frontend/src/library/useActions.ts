import { Ban, RotateCw, Trash2 } from "lucide-react";
import { useRole } from "@/account/session";
import type { Recording } from "@/api/types";
import type { Action } from "@/ui/ActionMenu";
import { tellFailure } from "@/ui/dialogs";
import { count } from "@/ui/words";
import { confirmLosses, type Deletion } from "./deletion";
import { isBusy, useBulkAction, useDeletionPreview } from "./queries";

/** What the signed-in person can do with these recordings, as they are now. */
export function useActions(recordings: Recording[], onDeleted?: () => void): Action[] {
  const { mutate, mutateAsync } = useBulkAction();
  const preview = useDeletionPreview();
  if (!useRole()("reviewer")) return [];
  const ids = recordings.map(({ id }) => id);
  const one = recordings.length === 1;

  function tellHeld(held: number) {
    const which = one ? "This recording is" : count(held, "recording is", "recordings are");
    tellFailure(new Error(`${which} on hold, and cannot be deleted.`));
  }
  // A hold may have come since the question was asked.
  const report = (held: number[]) => (held.length ? tellHeld(held.length) : onDeleted?.());

  function confirm(deletion: Deletion) {
    if (deletion.held && !deletion.recordings) return tellHeld(deletion.held);
    confirmLosses(
      `Delete ${one ? `“${recordings[0].name}”` : count(deletion.recordings, "recording")}?`,
      deletion,
      // The cache has announced any failure.
      () => void mutateAsync({ action: "delete", ids }).then(report, () => undefined),
    );
  }
  const remove = () => preview.mutate(ids, { onSuccess: confirm });

  return [
    recordings.some(isBusy) && { label: "Cancel analysis", icon: Ban, run: () => mutate({ action: "cancel", ids }) },
    !recordings.every(isBusy) && {
      label: "Analyse again",
      icon: RotateCw,
      run: () => mutate({ action: "retry", ids }),
    },
    { label: "Delete", icon: Trash2, run: remove },
  ].filter((action) => action !== false);
}
