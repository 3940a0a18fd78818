import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { queryClient, refreshAll, useList } from "@/api/cache";
import { api, byId, dataOf } from "@/api/client";
import type { Schemas } from "@/api/types";
import { Store } from "@/ui/store";

export type Incident = Schemas["Incident"];
export type Part = Schemas["Part"];
export type IncidentState = Schemas["IncidentState"];
export type Addition = { flags?: number[]; marks?: number[] };

const KEY = "mien-incident";

/** The incident that this tab last opened or added to, and that the key I adds to. */
export const incidentAtHand = new Store(Number(sessionStorage.getItem(KEY)) || null);
incidentAtHand.subscribe(() => sessionStorage.setItem(KEY, String(incidentAtHand.get())));

export const incidentQuery = (id: number) => ({
  queryKey: ["incidents", "one", id],
  queryFn: () => dataOf(api.GET("/api/v1/incidents/{id}/", byId(id))),
});

export const useIncident = (id: number | null) =>
  useQuery({ ...incidentQuery(id ?? 0), ...(id === null && { queryFn: skipToken }) });

export const useIncidents = (state: IncidentState) =>
  useList(["incidents", "list", state], (cursor) =>
    dataOf(api.GET("/api/v1/incidents/", { params: { query: { state, cursor } } })),
  );

export const useSuggestions = (id: number) =>
  useQuery({
    queryKey: ["incidents", "suggestions", id],
    queryFn: () => dataOf(api.GET("/api/v1/incidents/{id}/suggestions/", byId(id))),
  });

export const refreshIncidents = () => refreshAll("incidents", "keeping");

export function rememberIncident(incident?: Incident) {
  if (incident) queryClient.setQueryData(incidentQuery(incident.id).queryKey, incident);
  refreshIncidents();
}

export const addTo = (id: number, body: Addition) =>
  dataOf(api.POST("/api/v1/incidents/{id}/parts/", { ...byId(id), body }));

/** Runs any call that changes an incident, and shows the result. */
export const useIncidentChange = () =>
  useMutation({ mutationFn: (call: () => Promise<Incident | undefined>) => call(), onSuccess: rememberIncident });

export const partPath = (id: number, part: number) => ({ params: { path: { id, part } } });
