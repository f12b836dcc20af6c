import { computed } from "@preact/signals";
import { blend, colorOf } from "../model/colors";
import { clamp } from "../model/maths";
import { openClip, openPlace, selectedNotes } from "../model/selection";
import { tracks } from "../model/song";
import type { Note } from "../model/types";
import { isBlackKey, pitchName } from "../model/words";
import { Preview } from "../server/edits";
import { drawGrid } from "../timeline/grid";
import { fill, ink, marquee, tag, write, type Box, type Pen } from "../ui/paint";
import type { Size } from "../ui/Surface";
import { heldKey } from "./audition";
import { clipStart, KEY_HEIGHT, notes, pitchAt, snap, topOf, view } from "./view";

/** By how much a drag changes each selected note. */
export type NoteDrag = Note & { copy: boolean };
export const UNMOVED: NoteDrag = { pitch: 0, start: 0, length: 0, velocity: 0, copy: false };

export const draggedNotes = new Preview<NoteDrag>();
export const drawnNote = new Preview<Note>();
export const band = new Preview<Box>();

export const VELOCITY_MARGIN = 5;

// One for each eight steps of velocity.
const shades = computed(() => {
  const track = openPlace.value?.track ?? 0;
  const color = colorOf(tracks.value[track], track);
  return Array.from({ length: 16 }, (_, step) => blend(color, ink.ground, 0.4 + step / 25));
});

export function changed(note: Note, by: NoteDrag): Note {
  return {
    pitch: note.pitch + by.pitch,
    start: note.start + by.start,
    length: Math.max(1, note.length + by.length),
    velocity: clamp(note.velocity + by.velocity, 1, 127),
  };
}

/** Visits the notes that are in sight from left to right, the selected ones last. */
function eachNote(
  width: number,
  visit: (note: Note, color: string, x: number, width: number) => void,
): void {
  const [drag, selected, colors] = [draggedNotes.value, selectedNotes.value, shades.value];
  const [scale, left, origin] = [view.pixelsPerTick, view.left.value, clipStart.value];
  function show(note: Note, color: string | undefined): void {
    const x = Math.round((origin + note.start) * scale - left);
    const right = Math.round((origin + note.start + note.length) * scale - left);
    if (x < width && right >= 0 && note.length > 0) visit(note, color ?? ink.dim, x, right - x);
  }
  notes.value.forEach((note, index) => {
    if (drag?.copy || !selected.has(index)) show(note, colors[clamp(note.velocity, 1, 127) >> 3]);
  });
  for (const index of selected) {
    const note = notes.value[index];
    if (note) show(drag ? changed(note, drag) : note, ink.bright);
  }
  if (drawnNote.value) show(drawnNote.value, ink.bright);
}

function shadeOutside(pen: Pen, size: Size): void {
  const left = clamp(view.xOf(clipStart.value), 0, size.width);
  const right = clamp(view.xOf(clipStart.value + (openClip.value?.length ?? 0)), 0, size.width);
  fill(pen, `${ink.sunken}b0`, 0, 0, left, size.height);
  fill(pen, `${ink.sunken}b0`, right, 0, size.width - right, size.height);
}

export function drawRoll(pen: Pen, size: Size): void {
  fill(pen, blend(ink.panel, ink.ground, 0.6), 0, 0, size.width, size.height);
  for (let pitch = pitchAt(size.height); pitch <= pitchAt(0); pitch++) {
    if (isBlackKey(pitch)) fill(pen, ink.ground, 0, topOf(pitch), size.width, KEY_HEIGHT);
    if (pitch % 12 === 0) fill(pen, ink.line, 0, topOf(pitch - 1) - 1, size.width, 1);
  }
  drawGrid(pen, view, size, snap.value);
  shadeOutside(pen, size);
  pen.font = pen.font.replace("11px", "9px");
  const top = topOf(0);
  eachNote(size.width, (note, color, x, width) => {
    const y = top - note.pitch * KEY_HEIGHT;
    if (y < -KEY_HEIGHT || y > size.height) return;
    fill(pen, color, x + 1, y + 1, Math.max(2, width - 1), KEY_HEIGHT - 1);
    if (width > 30) write(pen, pitchName(note.pitch), ink.sunken, x + 4, y + 7);
  });
  if (band.value) marquee(pen, band.value);
}

export function drawVelocities(pen: Pen, size: Size): void {
  fill(pen, ink.ground, 0, 0, size.width, size.height);
  drawGrid(pen, view, size, "bar");
  const label = { text: "", x: 0 };
  eachNote(size.width, (note, color, x) => {
    const height = (note.velocity / 127) * (size.height - VELOCITY_MARGIN);
    fill(pen, color, x + 1, size.height - height, 3, height + 1);
    Object.assign(label, { text: String(note.velocity), x });
  });
  if (draggedNotes.value?.velocity) tag(pen, label.text, label.x + 26, 12, size.width);
}

export function drawKeys(pen: Pen, size: Size): void {
  fill(pen, blend(ink.text, ink.ground, 0.8), 0, 0, size.width, size.height);
  pen.font = pen.font.replace("11px", "9px");
  pen.textAlign = "right";
  for (let pitch = Math.max(0, pitchAt(size.height)); pitch <= pitchAt(0); pitch++) {
    const [y, black, held] = [topOf(pitch), isBlackKey(pitch), heldKey.value?.pitch === pitch];
    const line = black ? y + KEY_HEIGHT / 2 : isBlackKey(pitch + 1) ? null : y - 1;
    if (line !== null) fill(pen, ink.dim, 0, line, size.width, 1);
    if (black || held) {
      fill(pen, held ? ink.accent : ink.panel, 0, y, size.width * (black ? 0.58 : 1), KEY_HEIGHT);
    }
    if (pitch % 12 === 0) write(pen, pitchName(pitch), ink.sunken, size.width - 3, y + 6);
  }
}
