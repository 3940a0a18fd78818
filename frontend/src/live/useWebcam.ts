import { type RefObject, useEffect, useState } from "react";
import { API, withQuery } from "@/api/client";
import { useAnonymous } from "@/ui/anonymous";
import { type LiveView, STALLED_MILLISECONDS } from "./shots";

const FRAME_MILLISECONDS = 200;
const LONGEST_SIDE = 960;
const REFUSALS: Record<string, string> = {
  NotAllowedError: "The browser may not use the camera. Allow it in the address bar, then start again.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another program is using the camera.",
};
const STALLED = { failure: "Mien has stopped answering. The connection may be lost." };
const INSECURE = "Browsers allow a webcam only over HTTPS, or on the machine where Mien runs.";

/** Plays the webcam in a video element for as long as the component lives. Returns why it cannot. */
export function useCapture(video: RefObject<HTMLVideoElement | null>) {
  const [refusal, setRefusal] = useState(navigator.mediaDevices ? undefined : INSECURE);
  useEffect(() => {
    const capture = navigator.mediaDevices?.getUserMedia({ video: { width: LONGEST_SIDE, facingMode: "user" } }).then(
      (stream) => {
        if (video.current) video.current.srcObject = stream;
        stream.getTracks()[0].onended = () => setRefusal("The camera was disconnected.");
        return stream;
      },
      (error: Error) => void setRefusal(REFUSALS[error.name] ?? "The camera could not be started."),
    );
    return () => void capture?.then((stream) => stream?.getTracks().forEach((track) => track.stop()));
  }, [video]);
  return refusal;
}

function jpegOf(video: HTMLVideoElement) {
  const shrink = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const canvas = new OffscreenCanvas(video.videoWidth * shrink, video.videoHeight * shrink);
  canvas.getContext("2d")?.drawImage(video, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
}

/** Has Mien read a video's frames. The next is sent only when the last is answered, so none ever waits. */
export function useReading(video: RefObject<HTMLVideoElement | null>, source: string | null, paused: boolean) {
  const anonymous = useAnonymous();
  const [state, setState] = useState<{ view?: LiveView; failure?: string }>({});

  useEffect(() => {
    if (paused) return;
    const path = withQuery(`${API}/webcam/socket/`, { source, anonymous });
    const socket = new WebSocket(location.origin.replace("http", "ws") + path);
    let timer: number;
    let sentAt = 0;

    async function send() {
      sentAt = performance.now();
      if (!video.current?.videoWidth) return sendSoon();
      const jpeg = await jpegOf(video.current);
      if (socket.readyState === WebSocket.OPEN) socket.send(jpeg);
      timer = window.setTimeout(() => setState((state) => (state.view ? STALLED : state)), STALLED_MILLISECONDS);
    }
    function sendSoon() {
      clearTimeout(timer);
      timer = window.setTimeout(send, sentAt + FRAME_MILLISECONDS - performance.now());
    }

    socket.onopen = sendSoon;
    socket.onmessage = ({ data }) => {
      setState({ view: JSON.parse(data) });
      sendSoon();
    };
    socket.onclose = ({ reason }) => setState({ failure: reason || "The connection to Mien was lost. Start again." });
    return () => {
      clearTimeout(timer);
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    };
  }, [video, source, anonymous, paused]);

  return state;
}
