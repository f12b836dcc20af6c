// What the Edit menu and its keys do to the selected clips.
import { bottomTab, selectClips, selectedClips, selectedTrack } from "../model/selection";
import { clipAt, clipPointer, clipsOf, endOf, startOf, tracks } from "../model/song";
import type { ClipPlace } from "../model/song";
import { stepAt } from "../model/meter";
import type { Clip } from "../model/types";
import { count } from "../model/words";
import type { Action, Edit } from "../protocol";
import { edit, together } from "../server/edits";
import { playhead } from "../server/state";
import type { Editing } from "../shell/editing";
import { snap } from "./view";

export interface Placed {
  place: ClipPlace;
  clip: Clip;
}

export interface Shift {
  ticks: number;
  tracks: number;
}

/** Later clips first, so that taking one out leaves the indexes of the rest as they are. */
export function chosenClips(): Placed[] {
  return selectedClips.value
    .flatMap((place) => {
      const clip = clipAt(place);
      return clip ? [{ place, clip }] : [];
    })
    .sort((a, b) => b.place.clip - a.place.clip);
}

function label(verb: string, clips: unknown[]): string {
  return `${verb} ${clips.length === 1 ? "clip" : count(clips.length, "clip")}`;
}

export function shiftEdit(clips: Placed[], by: Shift, copy: boolean): Edit | null {
  const actions = clips.map(({ place, clip }): Action => {
    const [start, track] = [startOf(clip) + by.ticks, place.track + by.tracks];
    return copy
      ? { action: "add", at: `/tracks/${track}/clips`, value: { ...clip, start } }
      : { action: "moveClip", at: clipPointer(place), start, track };
  });
  return together(label(copy ? "Copy" : "Move", clips), actions);
}

/** A clip that is copied, or that moves to another track, comes last there. */
export function selectArrivals(clips: Placed[], tracksDown: number): void {
  const taken = new Map<number, number>();
  const places = clips.map(({ place }) => {
    const track = place.track + tracksDown;
    const clip = (taken.get(track) ?? clipsOf(track).length) - 1;
    taken.set(track, clip);
    return { track, clip };
  });
  selectClips(places);
}

/** The most of a shift that keeps every clip on the timeline and on a track. */
export function allowedShift(clips: Placed[], wanted: Shift): Shift {
  const by = { ...wanted };
  for (const { place, clip } of clips) {
    by.ticks = Math.max(by.ticks, -startOf(clip));
    by.tracks = Math.max(-place.track, Math.min(by.tracks, tracks.value.length - 1 - place.track));
  }
  const kindOf = (track: number): string => tracks.value[track]?.kind ?? "instrument";
  const fits = clips.every(({ place }) => kindOf(place.track + by.tracks) === kindOf(place.track));
  return fits ? by : { ...by, tracks: 0 };
}

function shift(source: () => Placed[], wanted: (clips: Placed[]) => Shift, copy: boolean): void {
  let clips: Placed[] = [];
  let by: Shift = { ticks: 0, tracks: 0 };
  edit(
    () => {
      clips = source();
      by = allowedShift(clips, wanted(clips));
      return shiftEdit(clips, by, copy);
    },
    () => {
      if (copy || by.tracks !== 0) selectArrivals(clips, by.tracks);
    },
  );
}

function earliest(clips: Placed[]): number {
  return Math.min(...clips.map(({ clip }) => startOf(clip)));
}

export function splitClips(tick: number): void {
  edit(() => {
    const crossed = chosenClips().filter(({ clip }) => startOf(clip) < tick && tick < endOf(clip));
    return together(
      label("Split", crossed),
      crossed.map(({ place }) => ({ action: "splitClip", at: clipPointer(place), tick })),
    );
  });
}

export function openInPianoRoll(place: ClipPlace): void {
  selectClips([place]);
  bottomTab.value = "roll";
}

let clipboard: Placed[] = [];

export const clipEditing: Editing = {
  remove() {
    edit(
      () => {
        const clips = chosenClips();
        return together(
          label("Delete", clips),
          clips.map(({ place }) => ({ action: "remove", at: clipPointer(place) })),
        );
      },
      () => selectClips([]),
    );
  },
  copy() {
    clipboard = chosenClips();
  },
  paste() {
    const top = Math.min(...clipboard.map(({ place }) => place.track));
    const by = {
      ticks: Math.round(playhead.value ?? 0) - earliest(clipboard),
      tracks: selectedTrack.value - top,
    };
    shift(
      () => clipboard,
      () => by,
      true,
    );
  },
  duplicate() {
    const end = (clips: Placed[]): number => Math.max(...clips.map(({ clip }) => endOf(clip)));
    shift(chosenClips, (clips) => ({ ticks: end(clips) - earliest(clips), tracks: 0 }), true);
  },
  selectAll() {
    selectClips(
      tracks.value.flatMap((_, track) => clipsOf(track).map((_, clip) => ({ track, clip }))),
    );
  },
  nudge(right, up) {
    const step = (clips: Placed[]): number => Math.round(stepAt(earliest(clips), snap.value));
    if (selectedClips.value.length === 0) return;
    shift(chosenClips, (clips) => ({ ticks: right * step(clips), tracks: -up }), false);
  },
};
