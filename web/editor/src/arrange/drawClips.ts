import { sectionColor, sections } from "../model/adaptive";
import { blend, colorOf } from "../model/colors";
import { selectedClips } from "../model/selection";
import { endOf, NONE, notesOf, startOf, trackName, tracks } from "../model/song";
import { steadyList } from "../model/steady";
import { secondsAt } from "../model/tempo";
import type { Clip } from "../model/types";
import { Preview } from "../server/edits";
import { peaksFor } from "../server/peaks";
import { drawGrid } from "../timeline/grid";
import { fill, ink, marquee, write, type Box, type Pen } from "../ui/paint";
import { PixelSheet } from "../ui/pixels";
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
const TITLE_HEIGHT = 16;

// All that is drawn of the tracks, so that moving a fader paints nothing here.
const lanes = steadyList(
  () =>
    tracks.value.map((track, row) => ({
      name: trackName(track),
      color: track.mute ? ink.dim : colorOf(track, row),
      clips: track.clips ?? NONE,
    })),
  (a, b) => a.name === b.name && a.color === b.color && a.clips === b.clips,
);

const sheet = new PixelSheet();

interface Title extends Box {
  text: string;
  color: string;
  /** A selected clip covers the titles under it. */
  ground: string | null;
}

export function clipBox(track: number, start: number, end: number): Box {
  const x = view.xOf(start);
  return { x, y: topOf(track) + 1, width: view.xOf(end) - x, height: TRACK_HEIGHT - 3 };
}

function drawNotes(clip: Clip, origin: number, box: Box): void {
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
    if (to > x) sheet.fillRect(x, Math.floor(top + (highest - note.pitch) * step), to - x, height);
  }
}

/** False if its file cannot be read. */
function drawAudio(clip: Clip, origin: number, box: Box): boolean {
  const zero = secondsAt(origin) - offsetSeconds(origin, clip.offset ?? 0);
  const secondsOf = (x: number): number => secondsAt(view.tickAt(x)) - zero;
  const peaks = peaksFor(clip.file ?? "", secondsOf(box.x), secondsOf(box.x + box.width));
  if (typeof peaks !== "string")
    drawWaveform(sheet, peaks, box, secondsOf, 10 ** ((clip.gainDb ?? 0) / 20));
  return peaks !== "missing";
}

/** `drag` is null unless the clip is selected. Gives the title that is still to be written. */
function drawClip(row: number, index: number, drag: ClipDrag | null): Title | null {
  const lane = lanes.value[row];
  const clip = lane?.clips[index];
  if (!clip) return null;
  const by = drag ?? STILL;
  const origin = startOf(clip) + by.ticks;
  const whole = clipBox(row + by.tracks, origin + by.start, endOf(clip) + by.ticks + by.end);
  const { y, height } = whole;
  const x = Math.max(whole.x, -1);
  const width = Math.min(whole.x + whole.width, view.size.value.width + 1) - x;
  if (width < 0 || y < -height || y > view.size.value.height) return null;

  const ground = blend(lane.color, ink.ground, drag ? 0.36 : 0.2);
  // The outline leaves its corners out, and so looks round.
  sheet.fillStyle = drag ? ink.bright : blend(lane.color, ink.ground, 0.45);
  for (const edge of [y, y + height - 1]) sheet.fillRect(x + 1, edge, width - 2, 1);
  for (const edge of [x, x + width - 1]) sheet.fillRect(edge, y + 1, 1, height - 2);
  fill(sheet, ground, x + 1, y + 1, width - 2, height - 2);
  sheet.fillStyle = lane.color;
  const inside = {
    x: x + 1,
    y: y + TITLE_HEIGHT,
    width: width - 2,
    height: height - TITLE_HEIGHT - 3,
  };
  const missing = !!clip.file && !drawAudio(clip, origin, inside);
  drawNotes(clip, origin, inside);

  const name = typeof clip.name === "string" ? clip.name : lane.name;
  const text = missing ? `Cannot read ${name}` : name;
  const color = missing ? ink.error : drag ? ink.bright : lane.color;
  return { ...inside, y: y + 1, height: TITLE_HEIGHT - 1, text, color, ground: drag && ground };
}

function drawGround(size: Size): void {
  sheet.resize(size);
  fill(sheet, ink.ground, 0, 0, size.width, 1);
  drawGrid(sheet, view, { ...size, height: 1 }, snap.value);
  for (const section of sections.value) {
    fill(sheet, blend(sectionColor(section), ink.ground, 0.4), view.xOf(startOf(section)), 0, 1, 1);
  }
  sheet.repeatTopRow();
}

export function drawClips(pen: Pen, size: Size): void {
  drawGround(size);
  const drag = draggedClips.value ?? STILL;
  const selected = selectedClips.value;
  const titles: (Title | null)[] = [];
  for (let row = trackAt(0); row <= trackAt(size.height) && row < lanes.value.length; row++) {
    fill(sheet, ink.faintLine, 0, topOf(row + 1) - 1, size.width, 1);
    const lifted = drag.copy ? [] : selected.filter(({ track }) => track === row);
    lanes.value[row]?.clips.forEach((_, index) => {
      if (!lifted.some(({ clip }) => clip === index)) titles.push(drawClip(row, index, null));
    });
  }
  for (const { track, clip } of selected) titles.push(drawClip(track, clip, drag));
  sheet.copyTo(pen);

  for (const title of titles) {
    if (!title || title.width <= 0) continue;
    if (title.ground) fill(pen, title.ground, title.x, title.y, title.width, title.height);
    write(pen, title.text, title.color, title.x + 4, title.y + 8, title.width - 6);
  }
  if (band.value) marquee(pen, band.value);
  if (lanes.value.length > 0) return;
  pen.textAlign = "center";
  const hint = "Add a track, then double-click its lane to write a clip.";
  write(pen, hint, ink.dim, size.width / 2, size.height / 2);
}
