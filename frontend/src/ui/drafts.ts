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
    write: (text: string) => put({ text, saving: get()?.saving }),
    drop: () => put(),
    /** Says whether it was saved. Only then does the text go, and what was typed meanwhile stays. */
    async save(send: (text: string) => Promise<unknown>) {
      const { text: sent, saving } = get() ?? {};
      if (sent === undefined || saving) return false;
      put({ text: sent, saving: true });
      try {
        await send(sent.trim());
      } catch (error) {
        put({ text: get()?.text ?? sent, error: `Not saved. ${(error as Error).message}` });
        return false;
      }
      const rest = get()?.text.replace(sent, "");
      put(rest ? { text: rest } : undefined);
      return true;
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
