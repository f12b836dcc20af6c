import { effect, signal, type Signal } from "@preact/signals";
import type { Routes } from "../protocol";
import { call } from "./api";
import { path as documentPath } from "./state";

/** `from` and `to` are the frames that the peaks cover. */
export type Peaks = Routes["peaks"][1] & { from: number; to: number };
export type Loading = Peaks | "loading" | "missing";

const COLUMNS = 4096;
const MOST_KEPT = 2048;
const kept = new Map<string, Signal<Loading>>();

effect(() => {
  if (documentPath.value) kept.clear();
});

export function peaksOf(path: string, range?: { from: number; to: number }): Loading {
  const key = JSON.stringify([path, range]);
  let peaks = kept.get(key);
  if (!peaks) {
    const coming = signal<Loading>("loading");
    call("peaks", { path, columns: COLUMNS, ...range }).then(
      (reply) => (coming.value = { from: 0, to: reply.frames, ...range, ...reply }),
      () => (coming.value = "missing"), // the document's problems say why
    );
    if (kept.size >= MOST_KEPT) kept.clear();
    kept.set(key, (peaks = coming));
  }
  return peaks.value;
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
