import { Anchor } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useState } from "react";
import { useNavigate } from "react-router";
import { queryClient } from "@/api/cache";
import { api, dataOf } from "@/api/client";
import type { Flag, Message } from "@/api/types";
import { linkTo, placeAndTime } from "@/flags/wording";
import { sourcesQuery } from "@/sources/queries";
import { notify, ring } from "./alarm";

interface Alarm {
  title: string;
  place: string;
  tag: string;
  path: string;
}

const TOAST = "alarm";
const TOAST_TIME = 10_000;

const newestAlerts = () =>
  dataOf(api.GET("/api/v1/flags/", { params: { query: { alert: true, order: "newest", limit: 5 } } })).then(
    ({ results }) => results,
    () => undefined,
  );

/** Picks out, from the workspace's messages, the alerts that were raised since the page was opened. */
class Listener {
  private newestAtStart?: Promise<number | undefined>;
  private heard = new Set<number>();

  async alarmsIn(message: Message): Promise<Alarm[]> {
    if (message.type === "flag") return this.newAmong([message.flag]);
    if (message.type === "camera.silent") {
      const source = queryClient.getQueryData(sourcesQuery.queryKey)?.find(({ id }) => id === message.id);
      const path = `/sources/${message.id}`;
      return [{ title: message.sentence, place: source?.name ?? "", tag: path, path }];
    }
    if (message.type !== "ready") return [];
    // After a lost connection, what was raised meanwhile is still news.
    if (this.newestAtStart && (await this.newestAtStart) !== undefined)
      return this.newAmong((await newestAlerts())?.toReversed() ?? []);
    this.newestAtStart = newestAlerts().then((flags) => flags && (flags[0]?.id ?? 0));
    return [];
  }

  private async newAmong(flags: Flag[]): Promise<Alarm[]> {
    const known = (await this.newestAtStart) ?? 0;
    const unheard = flags.filter(({ id }) => id > known && !this.heard.has(id));
    unheard.forEach(({ id }) => this.heard.add(id));
    return unheard
      .filter((flag) => flag.alert && !flag.verdict && !flag.found_later)
      .map((flag) => ({ title: flag.sentence, place: placeAndTime(flag), tag: `flag ${flag.id}`, path: linkTo(flag) }));
  }
}

function showToast({ title, place }: Alarm, open: () => void) {
  const show = () => {
    notifications.hide(TOAST);
    open();
  };
  const message = (
    <>
      {place}{" "}
      <Anchor component="button" inherit underline="always" onClick={show}>
        Show
      </Anchor>
    </>
  );
  const toast = { id: TOAST, title, message, color: "red", autoClose: TOAST_TIME, withBorder: true };
  notifications.show({ ...toast, closeButtonProps: { "aria-label": "Close" } });
  notifications.update(toast); // one is enough, so it takes the place of any that is there
}

/** Returns a listener for the workspace's socket that tells the person of each new alert. */
export function useAlarm() {
  const navigate = useNavigate();
  const [listener] = useState(() => new Listener());
  return async (message: Message) => {
    for (const alarm of await listener.alarmsIn(message)) {
      const open = () => void navigate(alarm.path);
      showToast(alarm, open);
      notify(alarm.title, alarm.place, alarm.tag, open);
      ring();
    }
  };
}
