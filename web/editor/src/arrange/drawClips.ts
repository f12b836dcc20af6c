import { sectionColor, sections } from "../model/adaptive";
import { blend, colorOf } from "../model/colors";
import { samePlace, selectedClips, selectedTrack } from "../model/selection";
import { clipsOf, endOf, notesOf, startOf, trackName, tracks } from "../model/song";
import { secondsAt } from "../model/tempo";
import type { Clip, Track } from "../model/types";
import { peaksFor } from "../server/peaks";
import { Preview } from "../server/edits";
import { drawGrid } from "../timeline/grid";
import { block, fill, ink, marquee, write, type Box, type Pen } from "../ui/paint";
import type { Size } from "../ui/Surface";
import { drawWaveform } from "../ui/waveform";
import type { Shift } from "./clipActions";
import { offsetSeconds } from "./trackActions";
import { snap, topOf, TRACK_HEIGHT, trackAt, view } from "./view";

/** A drag of the selected clips; `start` and `end` move those edges alone. */
export type ClipDrag = Shift & { start: number; end: number; copy: boolean };
export const draggedClips = new Preview<ClipDrag>();
export const band = new Preview<Box>();

const STILL: ClipDrag = { ticks: 0, tracks: 0, start: 0, end: 0, copy: false };
const TITLE_HEIGHT = 14;

export function clipBox(track: number, start: number, end: number): Box {
  const x = view.xOf(start);
  return { x, y: topOf(track) + 1, width: view.xOf(end) - x, height: TRACK_HEIGHT - 3 };
}

function drawNotes(pen: Pen, clip: Clip, origin: number, box: Box): void {
  const { notes, lowest, highest } = notesOf(clip);
  const scale = view.pixelsPerTick;
  const left = view.xOf(origin);
  const right = box.x + box.width;
  const step = Math.min(3, box.height / (highest - lowest + 1));
  const top = box.y + (box.height - step * (highest - lowest + 1)) / 2;
  const height = step < 2 ? 1 : 2;
  for (const note of notes) {
    const from = Math.floor(left + note.start * scale);
    if (from >= right) continue;
    const to = Math.min(right, from + Math.max(1, Math.floor(note.length * scale) - 1));
    const x = Math.max(from, box.x);
    if (to > x) pen.fillRect(x, Math.floor(top + (highest - note.pitch) * step), to - x, height);
  }
}

function drawAudio(pen: Pen, clip: Clip, origin: number, box: Box): void {
  const zero = secondsAt(origin) - offsetSeconds(origin, clip.offset ?? 0);
  const secondsOf = (x: number): number => secondsAt(view.tickAt(x)) - zero;
  const peaks = peaksFor(clip.file ?? "", secondsOf(box.x), secondsOf(box.x + box.width));
  if (peaks === "missing")
    write(pen, "Cannot be read", ink.error, box.x + 4, box.y + 12, box.width);
  else if (peaks !== "loading") {
    drawWaveform(pen, peaks, box, secondsOf, 10 ** ((clip.gainDb ?? 0) / 20));
  }
}

function drawClip(pen: Pen, track: Track, row: number, clip: Clip, drag: ClipDrag | null): void {
  const by = drag ?? STILL;
  const origin = startOf(clip) + by.ticks;
  const whole = clipBox(row + by.tracks, origin + by.start, endOf(clip) + by.ticks + by.end);
  const x = Math.max(whole.x, -4);
  const width = Math.min(whole.x + whole.width, view.size.value.width + 4) - x;
  if (width < 0) return;
  const color = track.mute ? ink.dim : colorOf(track, row);
  const ground = blend(color, ink.ground, drag ? 0.36 : 0.2);
  const outline = drag ? ink.bright : blend(color, ink.ground, 0.45);
  block(pen, { ...whole, x, width }, ground, outline);
  const title = typeof clip.name === "string" ? clip.name : trackName(track);
  write(pen, title, drag ? ink.bright : color, Math.max(0, x) + 5, whole.y + 9, width - 12);
  const y = whole.y + TITLE_HEIGHT + 2;
  const inside = { x: x + 1, y, width: width - 2, height: whole.height - TITLE_HEIGHT - 5 };
  pen.fillStyle = color;
  (clip.file ? drawAudio : drawNotes)(pen, clip, origin, inside);
}

function drawGround(pen: Pen, size: Size): void {
  fill(pen, ink.ground, 0, 0, size.width, size.height);
  if (tracks.value[selectedTrack.value]) {
    const color = blend(ink.text, ink.ground, 0.025);
    fill(pen, color, 0, topOf(selectedTrack.value), size.width, TRACK_HEIGHT);
  }
  drawGrid(pen, view, size, snap.value);
  for (const section of sections.value) {
    const color = blend(sectionColor(section), ink.ground, 0.4);
    fill(pen, color, view.xOf(startOf(section)), 0, 1, size.height);
  }
  if (tracks.value.length > 0) return;
  pen.textAlign = "center";
  const hint = "Add a track, then double-click its lane to write a clip.";
  write(pen, hint, ink.dim, size.width / 2, size.height / 2);
}

export function drawClips(pen: Pen, size: Size): void {
  drawGround(pen, size);
  const drag = draggedClips.value;
  const selected = selectedClips.value;
  for (let row = trackAt(0); row <= trackAt(size.height); row++) {
    const track = tracks.value[row];
    if (!track) break;
    fill(pen, ink.faintLine, 0, topOf(row + 1) - 1, size.width, 1);
    const chosen = selected.filter((place) => place.track === row);
    clipsOf(row).forEach((clip, index) => {
      const lifted = chosen.some((place) => samePlace(place, { track: row, clip: index }));
      if (!lifted || drag?.copy) drawClip(pen, track, row, clip, null);
    });
  }
  for (const place of selected) {
    const [track, clip] = [tracks.value[place.track], clipsOf(place.track)[place.clip]];
    const top = topOf(place.track + (drag?.tracks ?? 0));
    if (track && clip && top > -TRACK_HEIGHT && top < size.height) {
      drawClip(pen, track, place.track, clip, drag ?? STILL);
    }
  }
  if (band.value) marquee(pen, band.value);
}
