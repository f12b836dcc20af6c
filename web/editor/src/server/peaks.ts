import { effect, signal, type Signal } from "@preact/signals";
import type { Routes } from "../protocol";
import { call } from "./api";
import { openings, sourcesRevision } from "./state";

/** `from` and `to` are the frames that the peaks cover. */
export type Peaks = Routes["peaks"][1] & { from: number; to: number };
export type Loading = Peaks | "loading" | "missing";

const COLUMNS = 4096;
const MOST_KEPT = 2048;

type Range = { from: number; to: number } | undefined;

const kept = new Map<string, { path: string; range: Range; peaks: Signal<Loading> }>();

function load(path: string, range: Range, peaks: Signal<Loading>): void {
  call("peaks", { path, columns: COLUMNS, ...range }).then(
    (reply) => (peaks.value = { from: 0, to: reply.frames, ...range, ...reply }),
    () => (peaks.value = "missing"), // the document's problems say why
  );
}

effect(() => {
  if (openings.value) kept.clear();
});

// The old waveforms stay until the new ones are here.
effect(() => {
  if (!sourcesRevision.value) return;
  for (const [key, { path, range, peaks }] of kept) {
    if (range) kept.delete(key);
    else load(path, range, peaks);
  }
});

export function peaksOf(path: string, range?: Range): Loading {
  const key = JSON.stringify([path, range]);
  let entry = kept.get(key);
  if (!entry) {
    if (kept.size >= MOST_KEPT) kept.clear();
    kept.set(key, (entry = { path, range, peaks: signal<Loading>("loading") }));
    load(path, range, entry.peaks);
  }
  return entry.peaks.value;
}

/** Peaks fine enough for a view of these seconds, or the whole file's until those arrive. */
export function peaksFor(path: string, start: number, end: number): Loading {
  const whole = peaksOf(path);
  if (typeof whole === "string") return whole;
  // Stretches of a power of two, so that scrolling and zooming ask seldom.
  const size = 2 ** Math.ceil(Math.log2(Math.max(COLUMNS / 2, (end - start) * whole.sampleRate)));
  const from = Math.max(0, Math.floor((start * whole.sampleRate) / size) * size);
  if (size * 4 > whole.frames || from >= whole.frames) return whole;
  const fine = peaksOf(path, { from, to: Math.min(whole.frames, from + 2 * size) });
  return typeof fine === "string" ? whole : fine;
}
