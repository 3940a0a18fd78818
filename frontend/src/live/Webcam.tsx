import { NativeSelect } from "@mantine/core";
import { useRef, useState } from "react";
import { useRole } from "@/account/session";
import type { Source } from "@/api/types";
import { sourceOptions } from "@/sources/queries";
import { useAnonymous } from "@/ui/anonymous";
import classes from "./Live.module.css";
import { Monitor } from "./Monitor";
import { useCapture, useReading } from "./useWebcam";

export function Webcam({ sources }: { sources: Source[] }) {
  const video = useRef<HTMLVideoElement>(null);
  const [source, setSource] = useState("");
  const refusal = useCapture(video);
  const { view, failure } = useReading(video, source, !!refusal);
  const trouble = refusal ?? failure;
  const hidden = useAnonymous() || !!trouble;

  return (
    <Monitor
      name="My webcam"
      view={trouble ? undefined : view}
      trouble={trouble}
      backdrop={
        // Transparent and not hidden, since browsers stop playing what is hidden.
        <video ref={video} className={classes.layer} style={{ opacity: hidden ? 0 : 1 }} autoPlay muted playsInline />
      }
      aside={source ? "Video around alerts is kept" : "Nothing is kept"}
    >
      {useRole()("reviewer") && (
        <NativeSelect
          size="xs"
          label="Keep and send its alerts under this source"
          data={[{ value: "", label: "No source" }, ...sourceOptions(sources)]}
          value={source}
          onChange={(event) => setSource(event.target.value)}
        />
      )}
    </Monitor>
  );
}
