import createClient from "openapi-fetch";
import type { paths } from "./schema";
import type { Schemas } from "./types";

export const API = "/api/v1";

export class ApiError extends Error {
  readonly fields: Record<string, string[]>;
  readonly code?: string;

  /** A status of 0 means that no reply came. */
  constructor(
    readonly status: number,
    reply?: Partial<Schemas["Error"]>,
  ) {
    // With fields, `error` starts with the API's name for the first, which is for programs.
    super(
      Object.values(reply?.fields ?? {})
        .flat()
        .join(" ") ||
        reply?.error ||
        (status ? `The server answered with error ${status}.` : "Mien cannot be reached. Check the connection."),
    );
    this.fields = reply?.fields ?? {};
    this.code = reply?.code;
  }

  /** Whether the same request may succeed a little later. */
  get passes() {
    return [0, 408, 423, 429, 500, 502, 503, 504].includes(this.status);
  }
}

export const complaintOf = (error: Error | null) => error?.message;

export const isGone = (error: Error | null) => error instanceof ApiError && error.status === 404;

/** The cookie changes at sign-in, so it is read for each request. */
export const csrfToken = () => /(?:^|; )csrftoken=([^;]*)/.exec(document.cookie)?.[1] ?? "";

export const api = createClient<paths>();

api.use({
  onRequest({ request }) {
    // Reading a cookie blocks the page while the browser looks it up.
    if (request.method !== "GET") request.headers.set("X-CSRFToken", csrfToken());
  },
  onError: ({ request }) => (request.signal.aborted ? undefined : new ApiError(0)),
});

/** The body of a reply from `api`. Anything else is thrown as an ApiError. */
export async function dataOf<Data>(call: Promise<{ data?: Data; error?: unknown; response: Response }>): Promise<Data> {
  const { data, error, response } = await call;
  if (!response.ok) throw new ApiError(response.status, error as Schemas["Error"]);
  return data as Data;
}

export const byId = <Id>(id: Id) => ({ params: { path: { id } } });

export type Parameters = Record<string, string | number | boolean | null | undefined>;

/** Appends the parameters that have a value. */
export function withQuery(path: string, parameters: Parameters): string {
  const given = Object.entries(parameters).filter(([, value]) => value || value === 0);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return query ? `${path}${path.includes("?") ? "&" : "?"}${query}` : path;
}

/** The cursor in a list's `next` link. The link itself may name a host that a proxy hides. */
export const cursorOf = (next: string | null) => (next && new URL(next).searchParams.get("cursor")) || undefined;
