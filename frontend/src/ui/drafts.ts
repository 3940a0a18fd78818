/** Text that was typed and is not yet saved. It outlives its field, a failed save and a reload of the tab. */
import { useSession } from "@/account/session";
import { Store, useStorePart } from "./store";

interface Draft {
  text: string;
  saving?: boolean;
  /** Why it was not saved. */
  error?: string;
}

const KEY = "mien-drafts";
const drafts = new Store<Record<string, Draft | undefined>>(JSON.parse(sessionStorage.getItem(KEY) ?? "{}"));

drafts.subscribe(() =>
  sessionStorage.setItem(
    KEY,
    JSON.stringify(drafts.get(), (field, value) => (field === "saving" ? undefined : value)),
  ),
);

/** The next person who signs in here must not find them. */
const useKey = (name: string) => `${useSession().data?.user?.name}: ${name}`;

export function useDraft(name: string) {
  const key = useKey(name);
  const get = () => drafts.get()[key];
  const put = (draft?: Draft) => drafts.set({ ...drafts.get(), [key]: draft });
  return {
    ...useStorePart(drafts, get),
    get,
    write: (text: string) => put({ text }),
    drop: () => put(),
    /** Says whether it was saved. Only then is the draft dropped. */
    async save(send: (text: string) => Promise<unknown>) {
      const draft = get();
      if (!draft || draft.saving) return false;
      put({ text: draft.text, saving: true });
      const failure = await send(draft.text.trim()).then(
        () => undefined,
        (error: Error) => ({ text: draft.text, error: `Not saved. ${error.message}` }),
      );
      put(failure);
      return !failure;
    },
  };
}

/** The rest of each draft's name that starts in this way. */
export function useDraftNames(start: string): string[] {
  const prefix = useKey(start);
  const keys = useStorePart(drafts, (all) =>
    Object.keys(all)
      .filter((key) => all[key] && key.startsWith(prefix))
      .join("\n"),
  );
  return keys ? keys.split("\n").map((key) => key.slice(prefix.length)) : [];
}
