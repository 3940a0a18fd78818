import { useState } from "react";
import type { Flag } from "@/api/types";
import { type Seen, useDismissSeveral } from "@/flags/verdicts";

/**
 * The open alerts that are ticked to be dismissed together, each as it was when ticked. One that arrives later is not
 * among them, and neither is one that has left the list.
 */
export function useTicks(listed: Flag[], onDismissed: (ids: number[]) => void) {
  const [versions, setVersions] = useState(new Map<number, number>());
  const dismissSeveral = useDismissSeveral();
  const ticked = listed.flatMap(({ id }): Seen[] => {
    const version = versions.get(id);
    return version === undefined ? [] : [{ id, version }];
  });
  const all = ticked.length === listed.length;
  return {
    ticked,
    all,
    has: ({ id }: Flag) => versions.has(id),
    toggle({ id, version }: Flag) {
      const next = new Map(versions);
      if (!next.delete(id)) next.set(id, version);
      setVersions(next);
    },
    toggleAll: () => setVersions(new Map(all ? [] : listed.map(({ id, version }) => [id, version]))),
    dismiss() {
      dismissSeveral(ticked);
      onDismissed(ticked.map(({ id }) => id));
      setVersions(new Map());
    },
  };
}
