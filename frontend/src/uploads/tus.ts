import { API, ApiError, csrfToken } from "@/api/client";

const PIECE_BYTES = 16 * 2 ** 20;
/** It keeps trying through an hour without progress. */
const RETRY_DELAYS = [0, 500, 1000, 2000, ...Array<number>(1200).fill(3000)];

interface Transfer {
  metadata: Record<string, string>;
  signal: AbortSignal;
  onProgress: (bytes: number) => void;
  onInterrupted: () => void;
}

/** Sends a file in pieces and returns the upload's id. The same file, added again after a reload, goes on where it was. */
export async function send(file: File, { metadata, signal, onProgress, onInterrupted }: Transfer): Promise<string> {
  const { DetailedError, Upload } = await import("tus-js-client");

  function explain(error: Error): ApiError {
    const reply = error instanceof DetailedError ? error.originalResponse : null;
    const body = reply?.getHeader("Content-Type")?.includes("json") && reply.getBody();
    return new ApiError(reply?.getStatus() ?? 0, body ? JSON.parse(body) : undefined);
  }

  const upload = new Upload(file, {
    endpoint: `${API}/uploads/`,
    chunkSize: PIECE_BYTES,
    retryDelays: RETRY_DELAYS,
    metadata,
    fingerprint: async () => JSON.stringify([file.size, file.lastModified, metadata]),
    removeFingerprintOnSuccess: true,
    onBeforeRequest: (request) => request.setHeader("X-CSRFToken", csrfToken()),
    onProgress,
    onShouldRetry(error) {
      const failure = explain(error);
      const outOfStep = failure.status === 409 && error.originalRequest.getMethod() === "PATCH";
      if (failure.passes) onInterrupted();
      return failure.passes || outOfStep;
    },
  });

  const [earlier] = await upload.findPreviousUploads();
  if (earlier) upload.resumeFromPreviousUpload(earlier);
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    upload.options.onSuccess = () => resolve(String(upload.url).split("/").at(-2) as string);
    upload.options.onError = (error) => reject(explain(error));
    signal.addEventListener("abort", () => {
      // If the server cannot be told, it clears the abandoned upload by itself.
      upload.abort(true).catch(() => undefined);
      reject(signal.reason);
    });
    upload.start();
  });
}
