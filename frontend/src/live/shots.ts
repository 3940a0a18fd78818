import { useEffect, useRef, useState } from "react";
import { withQuery } from "@/api/client";
import { useSocket } from "@/api/socket";
import type { Schemas } from "@/api/types";
import { useAnonymous } from "@/ui/anonymous";

/** Only the page can know that a camera is `stalled`: its views have stopped coming. */
export type Camera = Omit<Schemas["Camera"], "state"> & { state: Schemas["CameraState"] | "stalled" };
export type LiveView = Omit<Schemas["LiveView"], "camera"> & { camera: Camera };
export type LiveScene = Schemas["LiveScene"];

/** The view of a camera that is live comes at least every few seconds. */
export const STALLED_MILLISECONDS = 6000;

export const jpegAddress = (base64: string) => `data:image/jpeg;base64,${base64}`;

/** Each camera's latest view, by its source, and whether the connection is lost. */
export function useWall(wanted: { source?: number; group?: string; small?: boolean }) {
  const [views, setViews] = useState<Record<number, LiveView | undefined>>({});
  const [timers] = useState(() => new Map<number, number>());
  const heardAt = useRef(0);
  const [connection, setConnection] = useState(0);
  const show = (view: LiveView) => setViews((views) => ({ ...views, [Number(view.source)]: view }));

  function stall(view: LiveView) {
    show({ ...view, scene: null, picture: null, camera: { ...view.camera, state: "stalled" } });
    // A socket whose network has gone silent may never close by itself.
    if (performance.now() - heardAt.current > STALLED_MILLISECONDS / 2) setConnection(heardAt.current);
  }

  // Another `connection` is another address, and so opens a new socket.
  const path = withQuery("/cameras/socket/", { ...wanted, anonymous: useAnonymous(), connection: connection || null });
  const lost = useSocket(path, (message: unknown) => {
    const view = message as LiveView;
    const source = Number(view.source);
    heardAt.current = performance.now();
    show(view);
    clearTimeout(timers.get(source));
    if (["live", "behind"].includes(view.camera.state))
      timers.set(source, window.setTimeout(stall, STALLED_MILLISECONDS, view));
  });
  useEffect(() => () => timers.forEach(clearTimeout), [timers]);
  return { views, lost };
}

/** The last view whose picture has been decoded, so that the boxes are never drawn over another frame. */
export function useShot(view: LiveView) {
  const [shot, setShot] = useState<{ scene: LiveScene | null; bitmap?: ImageBitmap }>({ scene: null });
  useEffect(() => {
    if (!view.picture) return;
    const bytes = Uint8Array.from(atob(view.picture), (character) => character.charCodeAt(0));
    void createImageBitmap(new Blob([bytes])).then((bitmap) => setShot({ scene: view.scene, bitmap }));
  }, [view]);
  useEffect(() => () => shot.bitmap?.close(), [shot]);
  return view.picture ? shot : { scene: view.scene };
}
