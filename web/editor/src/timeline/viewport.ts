import { batch, signal } from "@preact/signals";
import { clamp } from "../model/maths";
import { ppq } from "../model/song";
import type { Point } from "../ui/drag";
import type { Size } from "../ui/Surface";

const NARROWEST = 0.25;
const WIDEST = 800;
const LINE = 16;

/** The part of a timeline that a pane shows. */
export class Viewport {
  readonly left = signal(0);
  readonly top = signal(0);
  readonly pixelsPerQuarter = signal(16);
  readonly size = signal<Size>({ width: 0, height: 0 });

  constructor(
    private readonly lastTick: () => number,
    readonly fullHeight: () => number,
  ) {}

  get pixelsPerTick(): number {
    return this.pixelsPerQuarter.value / ppq.value;
  }

  /** With room to write past the end. */
  fullWidth(): number {
    return this.lastTick() * this.pixelsPerTick + this.size.value.width;
  }

  xOf(tick: number): number {
    return Math.round(tick * this.pixelsPerTick - this.left.value);
  }

  tickAt(x: number): number {
    return (x + this.left.value) / this.pixelsPerTick;
  }

  scrollTo(left: number, top: number): void {
    const { width, height } = this.size.value;
    batch(() => {
      this.left.value = Math.round(clamp(left, 0, this.fullWidth() - width));
      this.top.value = Math.round(clamp(top, 0, Math.max(0, this.fullHeight() - height)));
    });
  }

  readonly scrollBy = (x: number, y: number): void => {
    this.scrollTo(this.left.value + x, this.top.value + y);
  };

  readonly scrollSideways = (x: number): void => this.scrollBy(x, 0);

  /** What lies at `x` stays there. */
  zoom(factor: number, x = this.size.value.width / 2): void {
    const tick = this.tickAt(x);
    batch(() => {
      this.pixelsPerQuarter.value = clamp(this.pixelsPerQuarter.value * factor, NARROWEST, WIDEST);
      this.scrollTo(tick * this.pixelsPerTick - x, this.top.value);
    });
  }

  fit(start: number, end: number): void {
    const wanted = ((this.size.value.width - 32) * ppq.value) / Math.max(1, end - start);
    batch(() => {
      this.pixelsPerQuarter.value = clamp(wanted, NARROWEST, WIDEST);
      this.scrollTo(start * this.pixelsPerTick, this.top.value);
    });
  }

  reveal(tick: number): void {
    const x = this.xOf(tick);
    if (x < 0 || x >= this.size.value.width) this.scrollSideways(x - 24);
  }

  readonly wheel = (event: WheelEvent, point: Pick<Point, "x">): void => {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE;
    const [x, y] = [event.deltaX * unit, event.deltaY * unit];
    if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(-y / 400), point.x);
    else if (event.shiftKey) this.scrollBy(x + y, 0);
    else this.scrollBy(x, y);
  };
}
