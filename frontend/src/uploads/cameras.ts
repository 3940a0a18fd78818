import { api, dataOf } from "@/api/client";
import type { Schemas } from "@/api/types";

const NAMES_AT_ONCE = 2000;

export type DateOrder = Schemas["DateOrder"];
type Line = Schemas["CameraLine"];

/** The files of a drop whose names tell of one camera, or of none. A ZIP may belong to several. */
export interface Camera {
  key: string;
  name: string | null;
  source: number | null;
  files: File[];
  /** One for each request that named it. */
  lines: Line[];
}

/** With the folders that it was dropped or chosen in. */
export const pathOf = (file: File & { relativePath?: string }) =>
  (file.relativePath || file.webkitRelativePath || file.name).replace(/^\.?\//, "");

const inBatches = <T>(all: T[]) =>
  Array.from({ length: Math.ceil(all.length / NAMES_AT_ONCE) }, (_, n) =>
    all.slice(n * NAMES_AT_ONCE, (n + 1) * NAMES_AT_ONCE),
  );

/** Only the ZIP's list of files is read. What is wrong with one is for the server to say. */
async function membersOf(file: File): Promise<string[]> {
  if (!/\.zip$/i.test(file.name)) return [];
  const { unzipRaw } = await import("unzipit");
  const { entries } = await unzipRaw(file).catch(() => ({ entries: [] }));
  return entries.map(({ name }) => name.replaceAll("\\", "/")).filter(Boolean);
}

export async function camerasIn(all: File[]): Promise<Camera[]> {
  const cameras = new Map<string, Camera>();

  async function ask(files: File[], members?: string[]) {
    const body = { files: files.map((file) => ({ filename: pathOf(file), members })) };
    for (const line of await dataOf(api.POST("/api/v1/filing/preview/", { body }))) {
      const { key, camera: name, source } = line;
      const camera = cameras.get(key) ?? { key, name, source, files: [], lines: [] };
      camera.files = [...new Set([...camera.files, ...line.files.map((n) => files[n])])];
      camera.lines.push(line);
      cameras.set(key, camera);
    }
  }

  const plain = [];
  for (const file of all) {
    const members = await membersOf(file);
    if (!members.length) plain.push(file);
    for (const batch of inBatches(members)) await ask([file], batch);
  }
  for (const batch of inBatches(plain)) await ask(batch);
  return [...cameras.values()].sort(
    (a, b) => Number(!a.key) - Number(!b.key) || a.key.localeCompare(b.key, undefined, { numeric: true }),
  );
}

/** A name of this camera's whose day and month cannot be told apart. */
export const doubtOf = ({ lines }: Camera) => lines.find((line) => line.doubtful);

/** The first and the last time in its files' names, as they will be filed. */
export function spanOf({ lines }: Camera, order: DateOrder | null | undefined, offset: number): string[] {
  const times = lines.flatMap((line) => (order && line.spans[order]) || line.span || []).map(Date.parse);
  if (!times.length) return [];
  return [Math.min(...times), Math.max(...times)].map((time) => new Date(time + 1000 * offset).toISOString());
}
