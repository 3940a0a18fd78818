import { refresh } from "@/api/cache";

const PAUSE = 1500;
let timer = 0;

/** An analysis reports several times a second, and a week of a site is too much to fetch as often. */
export function refreshSite() {
  timer ||= window.setTimeout(() => {
    timer = 0;
    void refresh(["site"]);
  }, PAUSE);
}
