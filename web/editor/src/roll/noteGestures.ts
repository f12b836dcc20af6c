import { clamp } from "../model/maths";
import { snapped, stepAt, type Snap } from "../model/meter";
import { selectedNotes, selectNotes } from "../model/selection";
import { ppq } from "../model/song";
import type { Note } from "../model/types";
import { together } from "../server/edits";
import { edgeAt } from "../timeline/edges";
import type { Drag, Point } from "../ui/drag";
import type { MenuItem } from "../ui/Menu";
import { boxBetween, overlaps } from "../ui/paint";
import type { Size } from "../ui/Surface";
import { hold, release, soundBriefly } from "./audition";
import { band, changed, draggedNotes, drawnNote, UNMOVED, VELOCITY_MARGIN } from "./drawRoll";
import { addEdit, chosenNotes, moveEdit, noteEditing, quantize } from "./noteActions";
import { removeNotes, roomFor, selectLast, shifted } from "./noteActions";
import { clipStart, noteBox, notes, pitchAt, pointer, snap, tool, view } from "./view";

// A new note is like the last one that was touched.
const latest = { quarters: 1, velocity: 100 };

function remember(note: Note): void {
  latest.quarters = note.length / ppq.value;
  latest.velocity = note.velocity;
}

function gridFor(point: Point): Snap {
  return point.shift ? 0 : snap.value;
}

function hit(point: Point): { index: number; note: Note; onEnd: boolean } | null {
  const pitch = pitchAt(point.y);
  const spot = { ...point, width: 0.01, height: 0.01 };
  const index = notes.value.findLastIndex(
    (note) => note.pitch === pitch && overlaps(noteBox(note), spot),
  );
  const note = notes.value[index];
  if (!note) return null;
  const { x, width } = noteBox(note);
  return { index, note, onEnd: edgeAt(point.x, x, x + width) === "end" };
}

function cancel(): void {
  release();
  draggedNotes.clear();
  drawnNote.clear();
}

function drawNote(first: Point): Drag | null {
  const start = snapped(view.tickAt(first.x), gridFor(first), Math.floor) - clipStart.value;
  if (start < 0) return null;
  const length = Math.round(latest.quarters * ppq.value);
  const note = { pitch: clamp(pitchAt(first.y), 0, 127), start, length, velocity: latest.velocity };
  selectNotes([]);
  drawnNote.show(note);
  hold(note.pitch, note.velocity);
  return {
    move(point) {
      const end = snapped(view.tickAt(point.x), gridFor(point), Math.ceil) - clipStart.value;
      if (end > start) drawnNote.show({ ...note, length: end - start });
    },
    end() {
      soundBriefly(note.pitch, note.velocity);
      remember(drawnNote.value ?? note);
      drawnNote.commit(
        (drawn) => addEdit("Add note", [drawn]),
        () => selectLast(1),
      );
    },
    cancel,
  };
}

// Notes move by whole steps, so that those played off the grid keep their feel.
function steps(first: number, point: Point): number {
  const step = stepAt(first, gridFor(point));
  return Math.round(Math.round((view.tickAt(point.x) - first) / step) * step);
}

function moveNotes(first: Point, index: number, grabbed: Note): Drag {
  const chosen = chosenNotes();
  const tick = view.tickAt(first.x);
  const least = (of: (note: Note) => number): number =>
    chosen.reduce((low, note) => Math.min(low, of(note)), Infinity);
  const before = Math.max(
    0,
    least((note) => note.start),
  );
  const [below, above] = [least((note) => note.pitch), least((note) => 127 - note.pitch)];
  hold(grabbed.pitch, grabbed.velocity);
  return {
    move(point) {
      const pitch = clamp(pitchAt(point.y) - grabbed.pitch, -below, above);
      const start = Math.max(-before, steps(tick, point));
      draggedNotes.show({ ...UNMOVED, pitch, start, copy: point.alt });
      hold(grabbed.pitch + pitch, grabbed.velocity);
    },
    end(point, moved) {
      release();
      if (!moved) selectNotes([index]);
      draggedNotes.commit(
        ({ start, pitch }) =>
          point.alt ? addEdit("Copy notes", shifted(chosen, start, pitch)) : moveEdit(start, pitch),
        () => point.alt && selectLast(chosen.length),
      );
    },
    cancel,
  };
}

function resizeNotes(grabbed: Note): Drag {
  const end = clipStart.value + grabbed.start + grabbed.length;
  return {
    move(point) {
      const length = snapped(view.tickAt(point.x), gridFor(point)) - end;
      if (length > -grabbed.length) draggedNotes.show({ ...UNMOVED, length });
    },
    end() {
      draggedNotes.commit((by) => {
        remember(changed(grabbed, by));
        return together("Resize notes", [
          ...(by.length > 0 ? roomFor(chosenNotes().map((note) => changed(note, by))) : []),
          {
            action: "resizeNotes",
            at: pointer.value,
            notes: [...selectedNotes.value],
            ticks: by.length,
          },
        ]);
      });
    },
    cancel,
  };
}

function selectBand(first: Point): Drag {
  const kept = first.shift ? [...selectedNotes.value] : [];
  const [tick, y] = [view.tickAt(first.x), first.y + view.top.value];
  selectNotes(kept);
  return {
    move(point) {
      const box = boxBetween(view.xOf(tick), y - view.top.value, point.x, point.y);
      band.show(box);
      const touched = notes.value.flatMap((note, index) =>
        overlaps(box, noteBox(note)) ? index : [],
      );
      selectNotes([...kept, ...touched]);
    },
    end: band.clear,
  };
}

function grab(index: number): void {
  selectNotes(selectedNotes.value.has(index) ? selectedNotes.value : [index]);
}

export const noteGestures = {
  scrollBy: view.scrollBy,

  press(point: Point): Drag | null {
    const found = hit(point);
    if (!found) return tool.value === "draw" ? drawNote(point) : selectBand(point);
    if (point.mod) {
      const toggled = new Set(selectedNotes.value);
      if (!toggled.delete(found.index)) toggled.add(found.index);
      selectNotes(toggled);
      return null;
    }
    grab(found.index);
    remember(found.note);
    return found.onEnd ? resizeNotes(found.note) : moveNotes(point, found.index, found.note);
  },

  cursor(point: Point): string {
    const found = hit(point);
    return found?.onEnd ? "ew-resize" : !found && tool.value === "draw" ? "crosshair" : "default";
  },

  doubleClick(point: Point): void {
    if (tool.value === "draw") return;
    const found = hit(point);
    if (found) removeNotes(() => [found.index]);
    else drawNote(point)?.end?.(point, false);
  },

  menu(point: Point): MenuItem[] {
    const found = hit(point);
    if (!found) return [];
    grab(found.index);
    return [
      { label: "Quantize", run: quantize },
      { label: "Duplicate", run: noteEditing.duplicate },
      "-",
      { label: "Delete", run: noteEditing.remove },
    ];
  },
};

const STEM_REACH = 6;

/** Of the stems near the pointer, a selected one wins, and then the one whose top is nearest. */
export function pressVelocity(first: Point, size: Size): Drag | null {
  const velocityAt = ({ y }: Point): number =>
    clamp(Math.round(((size.height - y) / (size.height - VELOCITY_MARGIN)) * 127), 1, 127);
  const cost = ([index, note]: [number, Note]): number =>
    Math.abs(note.velocity - velocityAt(first)) - (selectedNotes.value.has(index) ? 128 : 0);
  const [nearest] = [...notes.value.entries()]
    .filter(([, note]) => Math.abs(noteBox(note).x + 2 - first.x) <= STEM_REACH)
    .sort((a, b) => cost(a) - cost(b));
  if (!nearest) return null;
  const [index, note] = nearest;
  const move = (point: Point): void =>
    draggedNotes.show({ ...UNMOVED, velocity: velocityAt(point) - note.velocity });
  grab(index);
  move(first);
  return {
    move,
    end(point) {
      soundBriefly(note.pitch, (latest.velocity = velocityAt(point)));
      draggedNotes.commit(({ velocity }) => ({
        action: "setVelocity",
        at: pointer.value,
        notes: [...selectedNotes.value],
        by: velocity,
      }));
    },
    cancel,
  };
}

export function pressKey(first: Point): Drag {
  const move = (point: Point): void => hold(clamp(pitchAt(point.y), 0, 127));
  move(first);
  return { move, end: release };
}
