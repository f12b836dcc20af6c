// What the Edit menu and its keys do to the selected notes.
import { snapped, stepAt } from "../model/meter";
import { openClip, selectedNotes, selectNotes } from "../model/selection";
import { endOf } from "../model/song";
import type { Note } from "../model/types";
import type { Action, Edit } from "../protocol";
import { edit, together } from "../server/edits";
import { playhead } from "../server/state";
import type { Editing } from "../shell/editing";
import { soundBriefly } from "./audition";
import { clipStart, notes, pointer, snap } from "./view";

export function chosenNotes(): Note[] {
  return notes.value.filter((_, index) => selectedNotes.value.has(index));
}

/** What lengthens the clip to whole bars, if these notes would pass its end. */
export function roomFor(coming: Note[]): Action[] {
  const last = clipStart.value + coming.reduce((end, n) => Math.max(end, n.start + n.length), 0);
  if (!openClip.value || last <= endOf(openClip.value)) return [];
  return [{ action: "trimClip", at: pointer.value, end: snapped(last, "bar", Math.ceil) }];
}

export function addEdit(label: string, values: Note[]): Edit | null {
  if (values.length === 0 || !openClip.value) return null;
  return together(label, [
    ...roomFor(values),
    { action: "add", at: `${pointer.value}/notes`, values },
  ]);
}

export function selectLast(count: number): void {
  selectNotes(Array.from({ length: count }, (_, index) => notes.value.length - count + index));
}

export function shifted(source: Note[], ticks: number, semitones = 0): Note[] {
  return source.map((note) => ({
    ...note,
    start: note.start + ticks,
    pitch: note.pitch + semitones,
  }));
}

export function moveEdit(ticks: number, semitones: number): Edit | null {
  if (selectedNotes.value.size === 0) return null;
  const indexes = [...selectedNotes.value];
  return together("Move notes", [
    ...(ticks > 0 ? roomFor(shifted(chosenNotes(), ticks)) : []),
    { action: "moveNotes", at: pointer.value, notes: indexes, ticks, semitones },
  ]);
}

export function removeNotes(indexes: () => number[]): void {
  edit(
    () =>
      indexes().length > 0
        ? { action: "remove", at: `${pointer.value}/notes`, indexes: indexes() }
        : null,
    () => selectNotes([]),
  );
}

/** With nothing selected, it takes the whole clip. */
export function quantize(): void {
  edit(() => {
    if (!openClip.value) return null;
    const chosen = selectedNotes.value.size > 0 ? [...selectedNotes.value] : undefined;
    const grid = stepAt(clipStart.value, snap.value);
    return { action: "quantizeNotes", at: pointer.value, notes: chosen, grid };
  });
}

function earliest(source: Note[]): number {
  return source.reduce((start, note) => Math.min(start, note.start), Infinity);
}

function addCopies(label: string, make: () => Note[]): void {
  let copies: Note[] = [];
  edit(
    () => addEdit(label, (copies = make())),
    () => selectLast(copies.length),
  );
}

let clipboard: Note[] = [];

export const noteEditing: Editing = {
  remove: () => removeNotes(() => [...selectedNotes.value]),
  copy() {
    clipboard = chosenNotes();
  },
  // At the playhead if that is in the clip, or else where they were.
  paste() {
    const tick = Math.round(playhead.value ?? 0) - clipStart.value;
    const inside = tick >= 0 && tick <= (openClip.value?.length ?? 0);
    addCopies("Paste notes", () => shifted(clipboard, inside ? tick - earliest(clipboard) : 0));
  },
  duplicate() {
    addCopies("Duplicate notes", () => {
      const source = chosenNotes();
      const end = source.reduce((last, note) => Math.max(last, note.start + note.length), 0);
      const beat = stepAt(0, 1);
      return shifted(source, Math.ceil((end - earliest(source)) / beat) * beat);
    });
  },
  selectAll: () => selectNotes(notes.value.keys()),
  nudge(right, up, far) {
    const ticks = right * Math.round(stepAt(clipStart.value, far ? "bar" : snap.value));
    edit(
      () => moveEdit(ticks, up * (far ? 12 : 1)),
      () => {
        const [first] = chosenNotes();
        if (first && up !== 0) soundBriefly(first.pitch, first.velocity);
      },
    );
  },
};
