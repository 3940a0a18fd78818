import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { refresh } from "@/api/cache";
import { api, ApiError, dataOf } from "@/api/client";
import type { Schemas } from "@/api/types";
import { isAnonymous } from "@/ui/anonymous";
import { sourcesQuery } from "../queries";

export type Proposal = Schemas["Proposal"];
export type Trial = { frame?: Schemas["TrialResult"]; cause?: string };

const meta = { showsError: true };

export const useRecorderPreview = () =>
  useMutation({
    mutationFn: (body: Schemas["RecorderRequest"]) => dataOf(api.POST("/api/v1/sources/bulk/recorder/", { body })),
    meta,
  });

export const useTablePreview = () =>
  useMutation({
    mutationFn(file: File) {
      const form = new FormData();
      form.set("file", file);
      return dataOf(api.POST("/api/v1/sources/bulk/table/", { body: form as never }));
    },
    meta,
  });

export const useAddMany = () =>
  useMutation({
    mutationFn: (cameras: Proposal[]) => dataOf(api.POST("/api/v1/sources/bulk/", { body: { cameras } })),
    onSuccess: () => void refresh(sourcesQuery.queryKey),
    meta,
  });

/** Tests cameras one after another, and stops at the first refused password, so that no recorder locks the account. */
export function useTrials() {
  const [trials, setTrials] = useState(new Map<Proposal, Trial>());
  const [testing, setTesting] = useState<Proposal>();
  const [refused, setRefused] = useState<Proposal>();
  const wanted = useRef(false);
  useEffect(() => () => void (wanted.current = false), []);

  async function trialOf(camera: Proposal): Promise<Trial> {
    const body = { stream_url: camera.stream_url, anonymous: isAnonymous() };
    try {
      return { frame: await dataOf(api.POST("/api/v1/cameras/test/", { body })) };
    } catch (error) {
      if (error instanceof ApiError && error.code === "login_refused") setRefused(camera);
      // Where Mien itself did not answer, the camera may have refused unseen.
      if (!(error instanceof ApiError) || error.code !== "unreadable") wanted.current = false;
      return { cause: (error as Error).message };
    }
  }

  async function test(cameras: Proposal[]) {
    wanted.current = true;
    for (const camera of cameras) {
      if (!wanted.current) break;
      setTesting(camera);
      const trial = await trialOf(camera);
      setTrials((trials) => new Map(trials).set(camera, trial));
    }
    setTesting(undefined);
  }

  return { trials, testing, refused, test, stop: () => void (wanted.current = false) };
}
