import { blend } from "../model/colors";
import type { Section } from "../model/types";
import { count } from "../model/words";
import { Preview } from "../server/edits";
import { peaksFor } from "../server/peaks";
import { fill, ink, tag, write, type Pen } from "../ui/paint";
import type { Size } from "../ui/Surface";
import { drawWaveform } from "../ui/waveform";
import type { BeatLine } from "./beats";
import { bodyOf, tailOf } from "./stem";
import { lengthText, stemTiming, type SectionTiming } from "./timing";

/** One stem on a canvas. Times are seconds from the downbeat. */
export interface StemView {
  section: Section;
  stem: string;
  timing: SectionTiming;
  range: [number, number];
  color: string;
  size: Size;
}

/** By how many seconds a drag moves the entry or the end. With `only`, the held stem moves alone. */
export interface StemDrag {
  section: string;
  held: string;
  only: boolean;
  entry: number;
  end: number;
}

const CLOSEST_LINES = 6;
/** A canvas wider than this has room for words. */
const LARGE = 500;

export const draggedStem = new Preview<StemDrag>();

export function xOf({ range, size }: StemView, seconds: number): number {
  return Math.round(((seconds - range[0]) / (range[1] - range[0])) * size.width);
}

export function secondsAt({ range, size }: StemView, x: number): number {
  return range[0] + (x / size.width) * (range[1] - range[0]);
}

function drawBeats(pen: Pen, view: StemView, lines: BeatLine[], downbeat: number): void {
  const { range, size, timing } = view;
  const beatWidth = (timing.beat / (range[1] - range[0])) * size.width;
  const showsBeats = beatWidth >= CLOSEST_LINES;
  for (let at = downbeat - timing.beat; showsBeats && at > range[0]; at -= timing.beat) {
    fill(pen, ink.line, xOf(view, at), 0, 1, size.height);
  }
  let lastBar = -Infinity;
  for (const { seconds, bar, beat } of lines) {
    const x = xOf(view, downbeat + seconds);
    if (beat > 0 ? !showsBeats : x - lastBar < CLOSEST_LINES) continue;
    fill(pen, beat > 0 ? ink.line : ink.strongLine, x, 0, 1, size.height);
    if (beat > 0) continue;
    if (size.width > LARGE && x - lastBar > 30)
      write(pen, String(bar + 1), ink.dim, x + 5, size.height - 9);
    lastBar = x;
  }
}

/** `start` is where the file begins. */
function drawFile(pen: Pen, view: StemView, path: string, start: number): void {
  const peaks = peaksFor(path, view.range[0] - start, view.range[1] - start);
  const { width, height } = view.size;
  if (peaks === "missing") write(pen, "Cannot be read", ink.error, xOf(view, 0) + 10, height / 2);
  if (typeof peaks === "string") return;
  pen.fillStyle = view.color;
  drawWaveform(
    pen,
    peaks,
    { x: 0, y: 4, width, height: height - 8 },
    (x) => secondsAt(view, x) - start,
  );
}

function drawHandle(pen: Pen, x: number, height: number, direction: number): void {
  fill(pen, ink.text, x, 0, 1, height);
  pen.beginPath();
  pen.moveTo(x + 0.5, 0);
  pen.lineTo(x + 0.5 + 8 * direction, 0);
  pen.lineTo(x + 0.5, 8);
  pen.fill();
}

function dragText({ timing }: StemView, drag: StemDrag, entry: number): string {
  if (drag.end !== 0) return lengthText(timing, timing.length + drag.end);
  const seconds = entry + drag.entry;
  return `${count(Number((seconds / timing.beat).toFixed(2)), "beat")} · ${(seconds * 1000).toFixed(1)} ms`;
}

function drawMarkers(pen: Pen, view: StemView, lines: BeatLine[], downbeat: number): void {
  const { section, timing, size } = view;
  for (const { name, exit, frame, beat = 0 } of section.markers ?? []) {
    const [before, after] = [lines[Math.floor(beat)], lines[Math.floor(beat) + 1]];
    const onGrid =
      before && after && before.seconds + (beat % 1) * (after.seconds - before.seconds);
    const seconds = typeof frame === "number" ? frame / timing.sampleRate : onGrid;
    if (seconds === undefined) continue;
    const x = xOf(view, downbeat + seconds);
    const color = exit ? ink.accent : ink.dim;
    fill(pen, color, x, 0, 1, size.width > LARGE ? size.height : 8);
    if (size.width > LARGE) write(pen, name ?? "", color, x + 5, 9);
  }
}

export function drawStem(pen: Pen, view: StemView): void {
  const { section, stem, timing, size } = view;
  const held = draggedStem.value;
  const drag = held?.section === section.id && (!held.only || held.held === stem) ? held : null;
  const downbeat = drag?.entry ?? 0;
  const [left, right] = [
    xOf(view, downbeat),
    xOf(view, downbeat + timing.length + (drag?.end ?? 0)),
  ];
  fill(pen, blend(view.color, ink.ground, 0.06), 0, 0, size.width, size.height);
  const lines = timing.lines(view.range[1] - downbeat);
  drawBeats(pen, view, lines, downbeat);
  const entry = stemTiming(section, stem)?.entry ?? 0;
  const [body, tail] = [bodyOf(section.stems?.[stem]), tailOf(section.stems?.[stem])];
  if (body) drawFile(pen, view, body.path, -entry);
  if (tail) drawFile(pen, view, tail.path, timing.length);
  fill(pen, `${ink.sunken}90`, 0, 0, Math.max(0, left), size.height);
  fill(pen, `${ink.sunken}90`, right, 0, Math.max(0, size.width - right), size.height);
  drawMarkers(pen, view, lines, downbeat);
  drawHandle(pen, left, size.height, 1);
  drawHandle(pen, right, size.height, -1);
  if (drag?.held === stem)
    tag(pen, dragText(view, drag, entry), drag.end === 0 ? left : right, 20, size.width);
}
