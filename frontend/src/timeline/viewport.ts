import { Store } from "@/ui/store";
import { lengthOf, panned, placed, type Span, zoomed } from "./span";

/** The part of a recording, or of the wall clock, that a timeline shows. */
export class Viewport extends Store<Span> {
  constructor(
    private duration: number,
    private longest = Infinity,
  ) {
    super({ start: 0, end: duration });
  }

  get showsAll() {
    return lengthOf(this.get()) >= this.duration - 1e-6;
  }

  /** The duration is an estimate until the analysis is done. */
  setDuration(duration: number) {
    const { start, end } = this.showsAll ? { start: 0, end: duration } : this.get();
    this.duration = duration;
    this.set(placed(start, end - start, duration));
  }

  zoom(factor: number, around: number) {
    this.set(zoomed(this.get(), Math.min(factor, this.longest / lengthOf(this.get())), around, this.duration));
  }

  pan(seconds: number) {
    this.set(panned(this.get(), seconds, this.duration));
  }

  show(start: number, length: number) {
    this.set(placed(start, Math.min(length, this.longest), this.duration));
  }

  showAll() {
    this.set({ start: 0, end: this.duration });
  }

  /** Turns the page if `t` is out of view. */
  reveal(t: number) {
    const span = this.get();
    if (t < span.start || t > span.end) this.show(t - lengthOf(span) / 5, lengthOf(span));
  }
}
