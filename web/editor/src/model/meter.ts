// Where the bars of a song's timeline lie.
import { computed } from "@preact/signals";
import { sections } from "./adaptive";
import { lastAtOrBelow } from "./maths";
import { NONE, ppq, song, startOf } from "./song";
import type { MeterPoint, Signature } from "./types";

/** Bars of one signature, from the bar `number` on. */
export interface Bar {
  number: number;
  tick: number;
  signature: Signature;
  beatTicks: number;
  ticks: number;
}

type Runs = [Bar, ...Bar[]];

const signature = computed(() => song.value.timeSignature);
export const meterMap = computed(() => song.value.meterMap ?? NONE);

function run(number: number, tick: number, signature: Signature): Bar {
  const beatTicks = (ppq.value * 4) / signature[1];
  return { number, tick, signature, beatTicks, ticks: beatTicks * signature[0] };
}

function numbered(runs: Runs, number: number): Bar {
  const first = lastAtOrBelow(runs, (bar) => bar.number, number);
  return { ...first, number, tick: first.tick + (number - first.number) * first.ticks };
}

function numberAt(runs: Runs, tick: number): number {
  const first = lastAtOrBelow(runs, (bar) => bar.tick, tick);
  return first.number + (tick - first.tick) / first.ticks;
}

function withChanges(runs: Runs, points: MeterPoint[], barsBefore = 0): Runs {
  const changed: Runs = [...runs];
  for (const point of [...points].sort((a, b) => (a.bar ?? 1) - (b.bar ?? 1))) {
    const number = barsBefore + (point.bar ?? 1);
    changed.push(run(number, numbered(changed, number).tick, point.timeSignature ?? [4, 4]));
  }
  return changed;
}

function before(runs: Runs, number: number): Runs {
  return [runs[0], ...runs.slice(1).filter((bar) => bar.number < number)];
}

// A section's own signature holds inside it, and the song's returns after it.
const runs = computed(() => {
  const base = withChanges([run(1, 0, signature.value ?? [4, 4])], meterMap.value);
  const own = sections.value.filter((section) => section.timeSignature ?? section.meterMap);
  let all = base;
  for (const section of own.sort((a, b) => startOf(a) - startOf(b))) {
    const first = Math.round(numberAt(all, startOf(section)));
    const opening = { timeSignature: section.timeSignature ?? numbered(base, first).signature };
    all = withChanges(before(all, first), [opening, ...(section.meterMap ?? [])], first - 1);
    const bar = Math.max(first + 1, Math.round(numberAt(all, section.end ?? 0)));
    all = withChanges(before(all, bar), [
      { bar, timeSignature: numbered(base, bar).signature },
      ...meterMap.value.filter((point) => (point.bar ?? 1) > bar),
    ]);
  }
  return all;
});

export function barNumbered(number: number): Bar {
  return numbered(runs.value, number);
}

export function barAt(tick: number): Bar {
  return barNumbered(Math.floor(numberAt(runs.value, Math.max(0, tick)) + 1e-9));
}

/** "bar", or a step in quarter notes; 0 is no grid at all. */
export type Snap = "bar" | number;

export function stepAt(tick: number, grid: Snap): number {
  return grid === "bar" ? barAt(tick).ticks : Math.max(1, grid * ppq.value);
}

/** The grid starts again at each bar line, as the server's does. */
export function snapped(tick: number, grid: Snap, round = Math.round): number {
  const bar = barAt(tick);
  const step = stepAt(tick, grid);
  const within = round((Math.max(0, tick) - bar.tick) / step) * step;
  return Math.round(bar.tick + Math.min(within, bar.ticks));
}
