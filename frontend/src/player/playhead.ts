import { clamp } from "@mantine/hooks";
import type { Span } from "@/timeline/span";
import { Store } from "@/ui/store";

/** In seconds, the furthest that the frame on screen can be from the video's own time once a seek has ended. */
const LONGEST_FRAME = 2;

export interface PlayState {
  t: number;
  /** The time of the video frame on screen, which lags `t` during a seek. */
  frameTime: number | null;
  playing: boolean;
  speed: number;
  loop: Span | null;
}

/**
 * The moment that a page shows. While a video is attached, the time is that of the frame on screen, which
 * keeps overlays on the faces at any speed. Without one, as in the anonymous view, it runs on the browser's clock.
 */
export class Playhead extends Store<PlayState> {
  private video: HTMLVideoElement | null = null;
  private duration = Infinity;
  private frame = 0;

  constructor(t: number) {
    super({ t, frameTime: null, playing: false, speed: 1, loop: null });
  }

  get t() {
    return this.get().t;
  }

  get isSeeking() {
    return !!this.video?.seeking;
  }

  setDuration(duration: number) {
    this.duration = duration || Infinity;
  }

  seek(to: number) {
    const t = clamp(to, 0, this.duration);
    const { loop } = this.get();
    this.change({ t, loop: loop && loop.start <= t && t <= loop.end ? loop : null });
    // A hair later, or rounding may show the frame before.
    if (this.video) this.video.currentTime = t + 0.001;
  }

  play() {
    if (this.t >= this.duration - 0.1) this.seek(this.get().loop?.start ?? 0);
    this.change({ playing: true });
    this.drive();
  }

  pause() {
    this.change({ playing: false });
    this.drive();
  }

  toggle() {
    if (this.get().playing) this.pause();
    else this.play();
  }

  setSpeed(speed: number) {
    this.change({ speed });
    this.drive();
  }

  setLoop(loop: Span | null) {
    this.change({ loop });
    if (!loop) return;
    this.seek(loop.start);
    this.play();
  }

  /** A ref callback for the `<video>`. */
  attach = (video: HTMLVideoElement | null) => {
    if (!video) return;
    // A busy browser may report the frame from before a seek, and never the one that it ends on.
    const noteFrame = (t: number | null) => {
      const isStale = t !== null && !video.seeking && Math.abs(t - video.currentTime) > LONGEST_FRAME;
      const frameTime = isStale ? null : t;
      if (frameTime !== this.get().frameTime) this.change({ frameTime });
    };
    const onFrame: VideoFrameRequestCallback = (_, { mediaTime }) => {
      request = video.requestVideoFrameCallback(onFrame);
      noteFrame(mediaTime);
      if (this.get().playing && !video.seeking) this.advance(mediaTime);
    };
    let request = video.requestVideoFrameCallback(onFrame);
    video.onseeked = () => noteFrame(this.get().frameTime);
    video.onended = () => this.advance(Infinity);
    video.currentTime = this.t + 0.001;
    this.video = video;
    this.drive();
    return () => {
      video.cancelVideoFrameCallback(request);
      this.video = null;
      this.change({ frameTime: null });
      this.drive();
    };
  };

  private change(changes: Partial<PlayState>) {
    this.set({ ...this.get(), ...changes });
  }

  private advance(t: number) {
    const { loop } = this.get();
    if (loop && t >= Math.min(loop.end, this.duration)) {
      this.seek(loop.start);
      this.drive();
    } else if (t >= this.duration) {
      this.change({ t: Number.isFinite(this.duration) ? this.duration : this.t });
      this.pause();
    } else {
      this.change({ t });
    }
  }

  /** Makes the video, or else the clock, do what the state says. */
  private drive() {
    const { playing, speed } = this.get();
    cancelAnimationFrame(this.frame);
    if (this.video) {
      this.video.playbackRate = speed;
      // A pause or a seek may overtake play(), which then rejects.
      if (playing) this.video.play().catch(() => undefined);
      else this.video.pause();
    } else if (playing) {
      let last = performance.now();
      const tick = (now: number) => {
        this.frame = requestAnimationFrame(tick);
        this.advance(this.t + (Math.max(0, now - last) / 1000) * speed);
        last = now;
      };
      this.frame = requestAnimationFrame(tick);
    }
  }
}
