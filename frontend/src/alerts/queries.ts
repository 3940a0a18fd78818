import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { allRows, refresh, useList } from "@/api/cache";
import { api, byId, dataOf } from "@/api/client";
import type { QueryOf, Schemas } from "@/api/types";

export type Target = Schemas["Target"];
export type Rule = Schemas["Rule"];
export type Delivery = Schemas["Delivery"];

const KEY = ["alerts"];
const POLL = 3000;
const onSuccess = () => void refresh(KEY);

const fetchTargets = () =>
  allRows((cursor) => dataOf(api.GET("/api/v1/webhooks/", { params: { query: { limit: 500, cursor } } })));

export const useTargets = () => useQuery({ queryKey: [...KEY, "targets"], queryFn: fetchTargets });

export function useDeliveries(query: QueryOf<"/api/v1/deliveries/">) {
  return useList([...KEY, "deliveries", query], (cursor) =>
    dataOf(api.GET("/api/v1/deliveries/", { params: { query: { ...query, cursor } } })),
  );
}

/** Deliveries are for administrators alone, so the sockets do not carry them. */
export function usePolling() {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || refresh(KEY), POLL);
    return () => clearInterval(timer);
  }, []);
}

/** Changes a target, or without an id adds one. */
export function useSaveTarget(id?: number, showsError = false) {
  return useMutation({
    meta: { showsError },
    mutationFn: (body: Schemas["PatchedTargetRequest"]) =>
      id
        ? dataOf(api.PATCH("/api/v1/webhooks/{id}/", { ...byId(id), body }))
        : dataOf(api.POST("/api/v1/webhooks/", { body: { url: "", ...body } })),
    onSuccess,
  });
}

export const useDeleteTarget = (id: number) =>
  useMutation({ mutationFn: () => dataOf(api.DELETE("/api/v1/webhooks/{id}/", byId(id))), onSuccess });

export const useTrial = (id: number) =>
  useMutation({ mutationFn: () => dataOf(api.POST("/api/v1/webhooks/{id}/test/", byId(id))), onSuccess });

export const useNewSecret = (id: number) =>
  useMutation({ mutationFn: () => dataOf(api.POST("/api/v1/webhooks/{id}/secret/", byId(id))), onSuccess });

export const useResend = (id: number) =>
  useMutation({ mutationFn: () => dataOf(api.POST("/api/v1/deliveries/{id}/resend/", byId(id))), onSuccess });
