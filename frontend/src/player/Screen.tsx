import { useElementSize } from "@mantine/hooks";
import { type CSSProperties, type MouseEvent, type ReactNode, useState } from "react";
import { API } from "@/api/client";
import type { FlagSpan } from "@/api/types";
import { useVocabulary } from "@/faces/vocabulary";
import { useAnonymous } from "@/ui/anonymous";
import { Picture, usePictureAttempt } from "@/ui/Picture";
import { useStorePart } from "@/ui/store";
import { pointerIn, useCanvas } from "@/ui/useCanvas";
import { usePaced } from "@/ui/usePaced";
import { facesAt, sampleAt } from "./faces";
import { type Box, contains, frame, onStage, padded } from "./framing";
import { paintOverlay } from "./overlay";
import classes from "./Player.module.css";
import type { Playhead } from "./playhead";
import { type Playable, shownTime, useSamplesOf } from "./useSamples";

const STILLS_A_SECOND = 5;

interface Props {
  recording: Playable;
  length: number;
  playhead: Playhead;
  flags: FlagSpan[];
  /** The selected flag and face. */
  flag?: number | null;
  track?: number | null;
  /** The part of the picture to zoom to. */
  part?: Box | null;
  label: string;
  style: CSSProperties;
  onFace?: (track: number) => void;
  onPicture: () => void;
  /** What is laid over the footage, and moves with it. */
  overlay?: ReactNode;
}

/** The footage, with the faces and flagged groups drawn over it. */
export function Screen(props: Props) {
  const { recording, length, playhead, flags, flag, track = null, part, label, style, onFace, onPicture } = props;
  const { attach } = playhead;
  const vocabulary = useVocabulary();
  const anonymous = useAnonymous();
  const samples = useSamplesOf(recording, playhead, length);
  const { ref, ...size } = useElementSize();
  const framing = frame(recording, size, part);
  const [left, top, width, height] = onStage([0, 0, recording.width, recording.height], framing);

  // Stills stand in for video that is not ready or does not load, and show photos.
  const video = `${API}/recordings/${recording.id}/video${recording.plays_copy ? "?copy" : ""}`;
  const attempt = `${usePictureAttempt()} ${video}`;
  const [failedAttempt, setFailedAttempt] = useState("");
  const plays = recording.playback === "ready" && failedAttempt !== attempt;
  const showsStills = !anonymous && !plays;
  const still = usePaced(
    useStorePart(playhead, (state) => {
      if (!showsStills) return 0;
      const t = shownTime(recording, state);
      return sampleAt(samples, state.playing ? Math.floor(t * STILLS_A_SECOND) / STILLS_A_SECOND : t);
    }),
  );
  const timeOnStage = () => (showsStills ? (still.settled ?? still.current) : shownTime(recording, playhead.get()));

  const canvas = useCanvas((surface) => {
    const t = timeOnStage();
    const groups = flags.filter(
      ({ id, alert, status, start, end }) =>
        alert && start <= t + 0.01 && t <= end + 0.01 && (status !== "dismissed" || id === flag),
    );
    paintOverlay(surface, framing, vocabulary, { faces: facesAt(samples, t), groups, selectedTrack: track, anonymous });
  }, playhead);

  function faceUnder(event: MouseEvent) {
    const { x, y } = pointerIn(event);
    return facesAt(samples, timeOnStage()).find(({ box }) => contains(padded(onStage(box, framing), 0.1), x, y));
  }

  function onClick(event: MouseEvent) {
    const face = faceUnder(event);
    if (face && onFace) onFace(face.track);
    else onPicture();
  }

  return (
    <div ref={ref} className={classes.stage} data-anonymous={anonymous || undefined} style={style}>
      <div
        className={classes.footage}
        data-plain={anonymous || undefined}
        data-testid="footage"
        style={size.width ? { left, top, width, height } : undefined}
      >
        {!anonymous && plays && (
          <video
            ref={attach}
            key={video}
            src={video}
            muted
            playsInline
            preload="auto"
            disablePictureInPicture
            onError={() => setFailedAttempt(attempt)}
          />
        )}
        {showsStills && (
          <Picture
            path={`/recordings/${recording.id}/frame.jpg`}
            query={{ t: still.current, width: Math.min(recording.width, 2560) }}
            alt=""
            onSettled={still.settle}
          />
        )}
        {props.overlay}
      </div>
      <canvas
        ref={canvas}
        className={classes.overlay}
        role="img"
        aria-label={label}
        onClick={onClick}
        onMouseMove={(event) => (event.currentTarget.style.cursor = onFace && faceUnder(event) ? "pointer" : "")}
      />
      {showsStills && recording.kind === "video" && (
        <div className={classes.remark}>
          {recording.playback === "preparing"
            ? "Showing stills while the video is prepared"
            : "Showing stills, since the video cannot be played"}
        </div>
      )}
    </div>
  );
}
