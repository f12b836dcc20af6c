import { effect, signal, untracked } from "@preact/signals";
import { barNumbered, type Snap } from "../model/meter";
import { songEnd, tracks } from "../model/song";
import { path } from "../server/state";
import { Viewport } from "../timeline/viewport";
import type { Size } from "../ui/Surface";

export const TRACK_HEIGHT = 46;

// One row more than there are tracks, for the button that adds one.
export const view = new Viewport(
  () => songEnd.value,
  () => (tracks.value.length + 1) * TRACK_HEIGHT,
);
export const snap = signal<Snap>("bar");

export function trackAt(y: number): number {
  return Math.floor((y + view.top.value) / TRACK_HEIGHT);
}

export function topOf(track: number): number {
  return track * TRACK_HEIGHT - view.top.value;
}

export function fitSong(): void {
  view.fit(0, Math.max(songEnd.value, barNumbered(17).tick));
}

let fitted = "";

function fitOnce(): void {
  if (fitted === path.value || view.size.value.width === 0) return;
  fitted = path.value;
  view.top.value = 0;
  fitSong();
}

export function resized(size: Size): void {
  view.size.value = size;
  fitOnce();
  view.scrollBy(0, 0);
}

effect(() => {
  if (path.value) untracked(fitOnce);
});
