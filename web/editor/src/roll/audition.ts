import { signal } from "@preact/signals";
import { currentTrack } from "../model/selection";
import { command } from "../server/queue";
import { target } from "../server/state";

const BRIEF_MS = 220;

export const heldKey = signal<{ track: string; pitch: number } | null>(null);
let timer = 0;

export function release(): void {
  clearTimeout(timer);
  if (heldKey.value) command({ command: "note", ...heldKey.value, velocity: 0 });
  heldKey.value = null;
}

/** Sounds a pitch on the selected track, in place of the one that was held. */
export function hold(pitch: number, velocity = 100): void {
  const track = currentTrack.value?.id;
  clearTimeout(timer);
  if (track === undefined || target.value !== "live" || heldKey.value?.pitch === pitch) return;
  release();
  heldKey.value = { track, pitch };
  command({ command: "note", track, pitch, velocity });
}

export function soundBriefly(pitch: number, velocity: number): void {
  hold(pitch, velocity);
  timer = setTimeout(release, BRIEF_MS);
}
