import { computed, effect, signal, untracked } from "@preact/signals";
import type { Snap } from "../model/meter";
import { openClip, openPlace } from "../model/selection";
import { clipPointer, endOf, NONE, notesOf, startOf } from "../model/song";
import type { Note } from "../model/types";
import { path } from "../server/state";
import { Viewport } from "../timeline/viewport";
import type { Box } from "../ui/paint";
import type { Size } from "../ui/Surface";

export const KEY_HEIGHT = 12;

export const view = new Viewport(
  () => (openClip.value ? endOf(openClip.value) : 0),
  () => 128 * KEY_HEIGHT,
);
export const snap = signal<Snap>(1 / 4);
export const tool = signal<"select" | "draw">("select");

export const notes = computed((): Note[] =>
  openClip.value ? notesOf(openClip.value).notes : NONE,
);
export const clipStart = computed(() => startOf(openClip.value ?? {}));
export const pointer = computed(() => (openPlace.value ? clipPointer(openPlace.value) : ""));

export function pitchAt(y: number): number {
  return 127 - Math.floor((y + view.top.value) / KEY_HEIGHT);
}

export function topOf(pitch: number): number {
  return (127 - pitch) * KEY_HEIGHT - view.top.value;
}

export function noteBox(note: Note): Box {
  const x = view.xOf(clipStart.value + note.start);
  const width = Math.max(3, view.xOf(clipStart.value + note.start + note.length) - x);
  return { x, y: topOf(note.pitch), width, height: KEY_HEIGHT };
}

export function fitClip(): void {
  const clip = openClip.value;
  if (!clip) return;
  const { lowest, highest } = notesOf(clip);
  const middle = lowest <= highest ? (lowest + highest) / 2 : 64;
  view.fit(startOf(clip), endOf(clip));
  view.scrollTo(view.left.value, (127.5 - middle) * KEY_HEIGHT - view.size.value.height / 2);
}

let fitted = "";
const shown = computed(() => `${path.value}${pointer.value}@${clipStart.value}`);

function fitOnce(): void {
  if (fitted === shown.value || view.size.value.width === 0) return;
  fitted = shown.value;
  fitClip();
}

export function resized(size: Size): void {
  view.size.value = size;
  fitOnce();
}

effect(() => {
  if (shown.value) untracked(fitOnce);
});
