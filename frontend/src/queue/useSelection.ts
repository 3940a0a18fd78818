import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { Flag, FlagStatus } from "@/api/types";
import { useFlag } from "@/flags/queries";
import { commentDraftOf, NOTICING_MILLISECONDS, useJudge } from "@/flags/verdicts";
import { isWritingComment } from "@/ui/CommentThread";
import { tell } from "@/ui/dialogs";
import { useDraft } from "@/ui/drafts";

const LINGERING_MILLISECONDS = 4000;

interface Cursor {
  place: number;
  flag?: Flag;
  /** The person is done with it, so it may leave. */
  done?: boolean;
}

/**
 * The selection stays on its alert when others arrive, and on its place in the list when the person judges it. An alert
 * that leaves the list by another's hand stays on show for a while, and for as long as a comment on it is being written.
 */
export function useSelection(listed: Flag[], listedStatus: FlagStatus, filter: string) {
  const [cursor, setCursor] = useState<Cursor>({ place: 0 });
  const [filtered, setFiltered] = useState(filter);
  const found = listed.findIndex(({ id }) => id === cursor.flag?.id);
  const missing = found < 0 && !cursor.done ? cursor.flag : undefined;
  const lingering = useFlag(missing?.id ?? null) ?? missing;
  const alerts = lingering ? listed.toSpliced(cursor.place, 0, lingering) : listed;
  const place = found >= 0 ? found : Math.min(cursor.place, alerts.length - 1);
  const selected = alerts.at(place);
  if (filtered !== filter) {
    setFiltered(filter);
    setCursor({ place: 0 });
  } else if (selected?.id !== cursor.flag?.id || (selected && place !== cursor.place)) {
    setCursor({ place: Math.max(place, 0), flag: selected });
  }

  const release = (flag?: Flag) =>
    setCursor((cursor) => (cursor.flag?.id === flag?.id ? { ...cursor, done: true } : cursor));
  const judge = useJudge(selected, (flag, status) => status !== listedStatus && release(flag));
  const draft = useDraft(commentDraftOf(selected));
  const movedAt = useRef(-Infinity);
  const moveOn = useEffectEvent(() => {
    if (isWritingComment() || draft.get()) return;
    movedAt.current = performance.now();
    release(lingering);
  });
  const lingeringId = lingering?.id;
  useEffect(() => {
    if (!lingeringId) return;
    const timer = setInterval(moveOn, LINGERING_MILLISECONDS);
    return () => clearInterval(timer);
  }, [lingeringId]);

  return {
    alerts,
    selected,
    place,
    lingers: !!lingering,
    select(to: number) {
      movedAt.current = -Infinity;
      if (alerts[to]) setCursor({ place: to, flag: alerts[to] });
    },
    /** For alerts that this person has judged together. */
    letGo: (ids: number[]) => selected && ids.includes(selected.id) && release(selected),
    /** Selects an alert that the list has yet to bring. */
    bringBack: (flag: Flag) => setCursor(({ place }) => ({ place, flag })),
    give(status: FlagStatus) {
      if (performance.now() - movedAt.current > NOTICING_MILLISECONDS) void judge(status);
      else tell("The queue had just moved on to another alert, so your verdict was not saved.");
    },
  };
}
