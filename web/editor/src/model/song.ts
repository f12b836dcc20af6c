import { computed } from "@preact/signals";
import { content } from "../server/state";
import { fileName } from "./paths";
import type { Clip, Device, Note, Song, Track } from "./types";

/** Stands for every absent list, so that one keeps its identity from edit to edit. */
export const NONE: never[] = [];

export const song = computed(() => (content.value ?? {}) as Song);
export const ppq = computed(() => song.value.ppq ?? 960);
export const tracks = computed(() => song.value.tracks ?? NONE);

const writtenLoop = computed(() => song.value.loop);
export const loop = computed(() => ({
  enabled: writtenLoop.value?.enabled ?? false,
  start: writtenLoop.value?.start ?? 0,
  end: writtenLoop.value?.end ?? 15360,
}));

export interface ClipPlace {
  track: number;
  clip: number;
}

export function clipPointer(place: ClipPlace): string {
  return `/tracks/${place.track}/clips/${place.clip}`;
}

export function clipsOf(track: number): Clip[] {
  return tracks.value[track]?.clips ?? NONE;
}

export function clipAt(place: ClipPlace): Clip | undefined {
  return clipsOf(place.track)[place.clip];
}

export function startOf(item: { start?: number }): number {
  return item.start ?? 0;
}

export function endOf(clip: Clip): number {
  return startOf(clip) + clip.length;
}

export function trackName(track: Track): string {
  return track.name ?? track.id ?? "Track";
}

export function deviceName(device: Device | undefined): string {
  if (!device) return "No instrument";
  if (device.builtin === "zzfx") return "ZzFX";
  if (device.builtin === "fm") {
    return `FM ${typeof device.voice === "string" ? device.voice : (device.preset ?? "voice")}`;
  }
  if (device.builtin === "sampler") {
    return `${fileName(device.file ?? "General MIDI")} ${device.bank ?? 0}:${device.program ?? 0}`;
  }
  return device.builtin ?? device.plugin?.name ?? "Plugin";
}

export interface NoteList {
  notes: Note[];
  lowest: number;
  highest: number;
}

const noteLists = new WeakMap<object, NoteList>();

/** A clip's notes with their defaults filled in, at the indexes that they have in the file. */
export function notesOf(clip: Clip): NoteList {
  const written = clip.notes ?? NONE;
  let list = noteLists.get(written);
  if (!list) {
    list = { notes: [], lowest: 127, highest: 0 };
    for (const note of written) {
      const pitch = note?.pitch ?? 60;
      const length = note ? (note.length ?? 960) : 0;
      list.notes.push({ pitch, start: note?.start ?? 0, length, velocity: note?.velocity ?? 100 });
      list.lowest = Math.min(list.lowest, pitch);
      list.highest = Math.max(list.highest, pitch);
    }
    noteLists.set(written, list);
  }
  return list;
}

export const songEnd = computed(() => {
  let end = 0;
  for (const track of tracks.value) {
    for (const clip of track.clips ?? NONE) end = Math.max(end, endOf(clip));
  }
  for (const section of song.value.adaptive?.sections ?? NONE)
    end = Math.max(end, section.end ?? 0);
  return end;
});
