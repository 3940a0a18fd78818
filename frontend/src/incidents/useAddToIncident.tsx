import { Anchor } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { queryClient } from "@/api/cache";
import { api, dataOf, isGone } from "@/api/client";
import type { Flag } from "@/api/types";
import type { Mark } from "@/marks/queries";
import { dayAndTime } from "@/time/format";
import { useStore } from "@/ui/store";
import { addTo, incidentAtHand, incidentQuery, rememberIncident, useIncident } from "./queries";

export type Item = { flags: Pick<Flag, "id" | "started_at">[] } | { mark: Mark };

/** Asked afresh, since somebody else may have closed or deleted it. */
async function openAtHand() {
  const id = incidentAtHand.get();
  try {
    return id && (await queryClient.fetchQuery(incidentQuery(id))).state === "open" ? id : "new";
  } catch (error) {
    if (isGone(error as Error)) return "new";
    throw error;
  }
}

/** Adds alerts or a mark to the incident at hand, to another, or to a new one named after its time. */
export function useAddToIncident() {
  const navigate = useNavigate();
  const { data, error } = useIncident(useStore(incidentAtHand));
  const { mutate } = useMutation({
    // One at a time, so that two quick presses open one incident.
    scope: { id: "adding to an incident" },
    async mutationFn({ item, to }: { item: Item; to?: number | "new" }) {
      const [row, body] =
        "flags" in item
          ? [item.flags[0], { flags: item.flags.map(({ id }) => id) }]
          : [item.mark, { marks: [item.mark.id] }];
      const target = to ?? (await openAtHand());
      const name = `Incident of ${dayAndTime(row.started_at ?? new Date().toISOString())}`;
      const incident = await (target === "new"
        ? dataOf(api.POST("/api/v1/incidents/", { body: { name, ...body } }))
        : addTo(target, body));
      rememberIncident(incident);
      incidentAtHand.set(incident.id);
      return incident;
    },
    onSuccess({ id, name }) {
      const message = (
        <>
          Added to{" "}
          <Anchor component="button" inherit underline="always" onClick={() => navigate(`/incidents/${id}`)}>
            <bdi>{name}</bdi>
          </Anchor>
        </>
      );
      notifications.show({ message, withBorder: true, role: "status", closeButtonProps: { "aria-label": "Close" } });
    },
  });
  return {
    atHand: !isGone(error) && data?.state === "open" ? data : undefined,
    add: (item: Item, to?: number | "new") => mutate({ item, to }),
  };
}
