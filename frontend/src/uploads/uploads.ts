import { refresh } from "@/api/cache";
import { api, byId, dataOf } from "@/api/client";
import { sum } from "@/ui/numbers";
import { Store } from "@/ui/store";
import { pathOf } from "./cameras";
import { send } from "./tus";

const AT_ONCE = 3;

// Only decides what to offer: the server judges each file by its content.
export const isPhoto = (file: File) =>
  (file.type.startsWith("image/") && file.type !== "image/gif") || /\.hei[cf]$/i.test(file.name);

export interface Route {
  source: number;
  /** The source takes only what belongs to no known camera. */
  byName?: boolean;
}

/** One file, or the photos of one sequence, on the way to becoming a recording. It leaves the list when it has. */
export interface Upload extends Route {
  id: number;
  name: string;
  files: File[];
  sequence: boolean;
  size: number;
  sent: number;
  state: "waiting" | "sending" | "interrupted" | "duplicate" | "failed";
  error?: string;
  /** The recording that it duplicates. */
  recording?: number;
  stopper: AbortController;
}

export const uploads = new Store<Upload[]>([]);
let lastId = 0;
let running = 0;

export const isActive = ({ state }: Upload) => state !== "duplicate" && state !== "failed";

function change(id: number, changes: Partial<Upload>) {
  uploads.set(uploads.get().map((upload) => (upload.id === id ? { ...upload, ...changes } : upload)));
}

const forget = (id: number) => uploads.set(uploads.get().filter((upload) => upload.id !== id));

async function transfer({ id, name, files, source, byName, sequence, stopper }: Upload) {
  const ids = [];
  let before = 0;
  for (const file of files) {
    const sent = send(file, {
      metadata: {
        filename: pathOf(file),
        [byName ? "default_source" : "source"]: String(source),
        ...(sequence && { sequence: "1" }),
      },
      signal: stopper.signal,
      onProgress: (bytes) => change(id, { sent: before + bytes, state: "sending" }),
      onInterrupted: () => change(id, { state: "interrupted" }),
    });
    ids.push(await sent);
    before += file.size;
  }
  if (sequence) {
    await dataOf(api.POST("/api/v1/recordings/sequence/", { body: { uploads: ids, name, source } }));
  } else {
    const { duplicate, recording } = await dataOf(api.GET("/api/v1/uploads/{id}/", byId(ids[0])));
    if (duplicate && recording) return change(id, { state: "duplicate", recording });
  }
  forget(id);
  void refresh(["recordings"]);
}

function startWaiting() {
  const waiting = uploads.get().filter(({ state }) => state === "waiting");
  for (const upload of waiting.slice(0, AT_ONCE - running)) {
    running++;
    change(upload.id, { state: "sending" });
    transfer(upload)
      .catch((error: Error) => change(upload.id, { state: "failed", error: error.message }))
      .finally(() => {
        running--;
        startWaiting();
      });
  }
}

/** Uploads each file as a recording, but for the photos of these sequences. */
export function addUploads(routes: Map<File, Route>, sequences: { name: string; files: File[] }[] = []) {
  const inSequence = new Set(sequences.flatMap(({ files }) => files));
  const singles = [...routes.keys()].filter((file) => !inSequence.has(file));
  const groups = [...sequences, ...singles.map((file) => ({ name: pathOf(file), files: [file] }))];
  const added = groups.map(({ name, files }): Upload => ({
    id: ++lastId,
    name,
    files,
    ...(routes.get(files[0]) as Route),
    sequence: files.length > 1,
    size: sum(files.map((file) => file.size)),
    sent: 0,
    state: "waiting",
    stopper: new AbortController(),
  }));
  uploads.set([...uploads.get(), ...added]);
  startWaiting();
}

export function retryUpload({ id }: Upload) {
  change(id, { state: "waiting", stopper: new AbortController() });
  startWaiting();
}

export function removeUpload(upload: Upload) {
  if (isActive(upload)) upload.stopper.abort();
  forget(upload.id);
}
