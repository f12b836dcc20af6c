// The Sections lane: blocks above, and markers and the pending transition below.
import { find, markers, nameOf, sectionColor, sections, startSection } from "../model/adaptive";
import { blend } from "../model/colors";
import { selectedSection } from "../model/selection";
import { endingText, pendingText } from "../model/sentences";
import { startOf } from "../model/song";
import type { Marker, Section } from "../model/types";
import { Preview } from "../server/edits";
import { adapting, currentSection, now } from "../server/state";
import { block, BOLD_FONT, fill, FONT, ink, tag, write, type Box, type Pen } from "../ui/paint";
import type { Size } from "../ui/Surface";
import { view } from "./view";

export const BLOCK_BOTTOM = 25;
const SIGN_WIDTH = 12;

/** `index` is -1 for a section that is being drawn. */
export const draggedSection = new Preview<{
  index: number;
  start: number;
  end: number;
  fits: boolean;
}>();
export const draggedMarker = new Preview<{ index: number; tick: number }>();

function blockBox(start: number, end: number): Box {
  const x = Math.max(-4, view.xOf(start));
  const right = Math.min(view.size.value.width + 4, view.xOf(end));
  return { x, y: 3, width: right - x, height: BLOCK_BOTTOM - 3 };
}

function drawSection(pen: Pen, section: Section, box: Box, fits: boolean): void {
  if (box.width <= 0) return;
  const color = fits ? sectionColor(section) : ink.error;
  const selected = selectedSection.value === section.id;
  const current = currentSection.value === section.id;
  const ground = blend(color, ink.panel, current ? 0.6 : selected ? 0.48 : 0.32);
  block(pen, box, ground, current ? ink.bright : blend(color, ink.panel, selected ? 1 : 0.55));
  const name = `${section === startSection.value ? "▸ " : ""}${nameOf(section)}`;
  const [x, y, right] = [Math.max(0, box.x) + 6, box.y + box.height / 2 + 1, box.x + box.width - 4];
  const ending = endingText(section);
  pen.font = BOLD_FONT;
  const nameWidth = pen.measureText(name).width;
  const signOnly = right - x < Math.min(nameWidth, 2 * SIGN_WIDTH);
  if (!signOnly) write(pen, name, ink.bright, x, y, right + 2 - x);
  const after = signOnly ? x : x + nameWidth + 5;
  pen.font = FONT;
  const fitting = pen.measureText(ending).width < right - after ? ending : ending.charAt(0);
  write(pen, fitting, blend(color, ink.bright, 0.5), after, y, right + 4 - after);
}

function drawMarker(pen: Pen, marker: Marker, tick: number, room: number): void {
  const x = view.xOf(tick);
  const color = marker.exit ? ink.accent : ink.dim;
  fill(pen, color, x, BLOCK_BOTTOM + 3, 1, 16);
  pen.beginPath();
  pen.moveTo(x, BLOCK_BOTTOM + 3);
  pen.lineTo(x + 9, BLOCK_BOTTOM + 7.5);
  pen.lineTo(x, BLOCK_BOTTOM + 12);
  pen.fill();
  const name = marker.name ?? "";
  const said = marker.exit && pen.measureText(`${name} (exit)`).width < room - 14;
  write(pen, said ? `${name} (exit)` : name, color, x + 12, BLOCK_BOTTOM + 11, room - 14);
}

function drawPending(pen: Pen, size: Size): void {
  const pending = adapting.value ? now.value?.pending : null;
  if (!pending) return;
  const destination = find(sections.value, pending.section);
  const from = view.xOf(pending.tick ?? now.value?.tick ?? 0) + 0.5;
  const to = destination ? view.xOf(startOf(destination)) + 12.5 : from;
  const y = size.height - 6.5;
  pen.strokeStyle = pen.fillStyle = ink.bright;
  pen.setLineDash([4, 3]);
  pen.beginPath();
  pen.moveTo(from, 3);
  pen.arcTo(from, y, to, y, 5);
  pen.arcTo(to, y, to, BLOCK_BOTTOM, 5);
  pen.lineTo(to, BLOCK_BOTTOM + 4);
  pen.stroke();
  pen.setLineDash([]);
  pen.beginPath();
  pen.moveTo(to, BLOCK_BOTTOM - 1);
  pen.lineTo(to + 4.5, BLOCK_BOTTOM + 6);
  pen.lineTo(to - 4.5, BLOCK_BOTTOM + 6);
  pen.fill();
  const text = pendingText(pending);
  const half = pen.measureText(text).width / 2 + 16;
  const between = Math.abs(to - from) > 2 * half;
  tag(pen, text, between ? (from + to) / 2 : Math.max(from, to) + half, y - 3, size.width);
}

export function drawLane(pen: Pen, size: Size): void {
  fill(pen, ink.panel, 0, 0, size.width, size.height);
  const drag = draggedSection.value;
  sections.value.forEach((section, index) => {
    if (drag?.index !== index) {
      drawSection(pen, section, blockBox(startOf(section), section.end ?? 0), true);
    }
  });
  if (drag) {
    const section = sections.value[drag.index];
    const box = blockBox(drag.start, drag.end);
    if (section) drawSection(pen, section, box, drag.fits);
    else block(pen, box, `${ink.accent}30`, ink.accent);
  } else if (sections.value.length === 0) {
    write(pen, "Drag here to mark a section", ink.dim, 8, 15);
  }
  const moved = draggedMarker.value;
  const placed = markers.value
    .map((marker, index) => ({
      marker,
      tick: moved?.index === index ? moved.tick : (marker.tick ?? 0),
    }))
    .sort((a, b) => a.tick - b.tick);
  // The arrow runs where their names are.
  const named = !(adapting.value && now.value?.pending);
  placed.forEach(({ marker, tick }, index) => {
    const room = ((placed[index + 1]?.tick ?? Infinity) - tick) * view.pixelsPerTick;
    drawMarker(pen, marker, tick, named ? room : 0);
  });
  drawPending(pen, size);
}
