import { API, withQuery } from "@/api/client";
import { Store, useStore } from "./store";

const KEY = "mien-anonymous";
const stored = () => localStorage.getItem(KEY) === "true";

/** The switch that keeps every camera pixel out of the pages and the exports. All open tabs share it. */
const anonymous = new Store(stored());
addEventListener("storage", () => anonymous.set(stored()));

export const isAnonymous = anonymous.get;
export const useAnonymous = () => useStore(anonymous);

export function setAnonymous(on: boolean) {
  anonymous.set(on);
  localStorage.setItem(KEY, String(on));
}

/** Returns the props of a link that downloads an export, in the anonymous view if that is on. */
export function useDownload() {
  const anonymous = useAnonymous();
  return (path: string, query: Record<string, boolean> = {}) =>
    ({ component: "a", href: withQuery(API + path, { ...query, anonymous }), download: true }) as const;
}
