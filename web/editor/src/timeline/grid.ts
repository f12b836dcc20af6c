import { barAt, barNumbered, stepAt, type Bar, type Snap } from "../model/meter";
import { fill, ink, type Brush } from "../ui/paint";
import type { Size } from "../ui/Surface";
import type { Viewport } from "./viewport";

export const SNAPS: [Snap, string][] = [
  ["bar", "Bar"],
  [2, "1/2"],
  [1, "1/4"],
  [1 / 2, "1/8"],
  [1 / 3, "1/8 T"],
  [1 / 4, "1/16"],
  [1 / 6, "1/16 T"],
  [1 / 8, "1/32"],
  [0, "Off"],
];

const CLOSEST_LINES = 9;

/** The bars in sight, thinned by a power of two until they are `apart` pixels from each other. */
export function* visibleBars(view: Viewport, width: number, apart: number): Generator<Bar> {
  const first = barAt(view.tickAt(0));
  const every = 2 ** Math.max(0, Math.ceil(Math.log2(apart / (first.ticks * view.pixelsPerTick))));
  for (let number = first.number - ((first.number - 1) % every); ; number += every) {
    const bar = barNumbered(number);
    if (view.xOf(bar.tick) > width) return;
    yield bar;
  }
}

export function drawGrid(pen: Brush, view: Viewport, size: Size, snap: Snap): void {
  for (const bar of visibleBars(view, size.width, 2 * CLOSEST_LINES)) {
    const lines: [number, string][] = [
      [stepAt(bar.tick, snap), ink.faintLine],
      [bar.beatTicks, stepAt(bar.tick, snap) < bar.beatTicks ? ink.line : ink.faintLine],
    ];
    for (const [step, color] of lines) {
      if (step * view.pixelsPerTick < CLOSEST_LINES) continue;
      for (let tick = step; tick < bar.ticks; tick += step) {
        fill(pen, color, view.xOf(bar.tick + tick), 0, 1, size.height);
      }
    }
    const strong = stepAt(bar.tick, snap) < bar.beatTicks;
    fill(pen, strong ? ink.strongLine : ink.line, view.xOf(bar.tick), 0, 1, size.height);
  }
}
