import { useMutation } from "@tanstack/react-query";
import { allRows, refresh, useList } from "@/api/cache";
import { api, byId, dataOf } from "@/api/client";
import type { QueryOf, Schemas } from "@/api/types";

export type Person = Schemas["Person"];
export type Key = Schemas["Key"];
export type Entry = Schemas["Entry"];
export type Rights = Pick<Person, "role" | "every_source" | "sources">;

const page = (cursor?: string) => ({ params: { query: { cursor } } });

export const usePeople = () => useList(["people"], (cursor) => dataOf(api.GET("/api/v1/people/", page(cursor))));

const fetchKeys = (cursor?: string) => dataOf(api.GET("/api/v1/keys/", page(cursor)));

export const useKeys = () => useList(["keys"], fetchKeys);

export const keysMadeBy = async (name: string) => (await allRows(fetchKeys)).filter(({ made_by }) => made_by === name);

export function useEntries(filters: QueryOf<"/api/v1/audit/">) {
  return useList(["audit", filters], (cursor) =>
    dataOf(api.GET("/api/v1/audit/", { params: { query: { ...filters, cursor } } })),
  );
}

/** A change to one of the lists. With `showsError`, its form shows a refusal. */
function useChange<Form, Reply>(list: string, mutationFn: (form: Form) => Promise<Reply>, showsError = false) {
  return useMutation({ mutationFn, meta: { showsError }, gcTime: 0, onSuccess: () => void refresh([list]) });
}

export const useAddPerson = () =>
  useChange("people", (body: Schemas["PersonRequest"]) => dataOf(api.POST("/api/v1/people/", { body })), true);

export const useChangePerson = (id: number, showsError?: boolean) =>
  useChange(
    "people",
    (body: Schemas["PatchedPersonRequest"]) => dataOf(api.PATCH("/api/v1/people/{id}/", { ...byId(id), body })),
    showsError,
  );

export const useDeletePerson = (id: number) =>
  useChange<undefined, unknown>("people", () => dataOf(api.DELETE("/api/v1/people/{id}/", byId(id))));

export const useAddKey = () =>
  useChange("keys", (body: Schemas["KeyRequest"]) => dataOf(api.POST("/api/v1/keys/", { body })), true);

export const useChangeKey = (id: number) =>
  useChange(
    "keys",
    (body: Schemas["PatchedKeyRequest"]) => dataOf(api.PATCH("/api/v1/keys/{id}/", { ...byId(id), body })),
    true,
  );

export const revokeKey = (id: number) => dataOf(api.DELETE("/api/v1/keys/{id}/", byId(id)));

export const useRevokeKey = (id: number) => useChange<undefined, unknown>("keys", () => revokeKey(id));
