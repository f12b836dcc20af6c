import { addSection, renameSection, sectionMenu } from "../adaptive/sectionActions";
import { holds, markers, sectionAt, sections } from "../model/adaptive";
import { clamp } from "../model/maths";
import { barAt, barNumbered, snapped } from "../model/meter";
import { selectSection } from "../model/selection";
import { startOf } from "../model/song";
import type { Section } from "../model/types";
import { freeName } from "../model/words";
import type { Action, Edit } from "../protocol";
import { edit, remove, together, update } from "../server/edits";
import { enqueue } from "../server/queue";
import { edgeAt, type Edge } from "../timeline/edges";
import type { Drag, Point } from "../ui/drag";
import type { MenuItem } from "../ui/Menu";
import { askName } from "../ui/Popover";
import { BLOCK_BOTTOM, draggedMarker, draggedSection } from "./drawLane";
import { view } from "./view";

const FLAG_WIDTH = 11;

function endOf(section: Section): number {
  return section.end ?? 0;
}

function sectionUnder(point: Point): { section: Section; edge: Edge | null } | null {
  const section = point.y < BLOCK_BOTTOM && sectionAt(view.tickAt(point.x));
  if (!section) return null;
  return { section, edge: edgeAt(point.x, view.xOf(startOf(section)), view.xOf(endOf(section))) };
}

function markerUnder(point: Point): number {
  return markers.value.findLastIndex((marker) => {
    const x = point.x - view.xOf(marker.tick ?? 0);
    return point.y >= BLOCK_BOTTOM && x >= -4 && x <= FLAG_WIDTH;
  });
}

/** The stretch around a tick that no section but `own` takes. */
function roomAround(tick: number, own?: Section): [number, number] {
  const others = sections.value.filter((section) => section !== own);
  return [
    Math.max(0, ...others.map(endOf).filter((end) => end <= tick)),
    Math.min(...others.map(startOf).filter((start) => start > tick)),
  ];
}

function beatAt(point: Point): number {
  const tick = view.tickAt(point.x);
  return snapped(tick, point.shift ? 0 : 4 / barAt(tick).signature[1]);
}

function drawSection(first: Point): Drag {
  const grabbed = view.tickAt(first.x);
  const room = roomAround(grabbed);
  return {
    move(point) {
      const tick = clamp(view.tickAt(point.x), ...room);
      let start = snapped(Math.min(tick, grabbed), "bar");
      let end = snapped(Math.max(tick, grabbed), "bar");
      if (start === end)
        [start, end] = [barAt(grabbed).tick, barAt(grabbed).tick + barAt(grabbed).ticks];
      draggedSection.show({ index: -1, start, end, fits: true });
    },
    end() {
      const drawn = draggedSection.value;
      if (drawn) addSection({ start: drawn.start, end: drawn.end });
      enqueue(draggedSection.clear);
    },
    cancel: draggedSection.clear,
  };
}

// Its markers go along when the whole section moves.
function placeEdit(section: Section, start: number, end: number, moves: boolean): Edit | null {
  const at = `/adaptive/sections/${sections.value.indexOf(section)}`;
  const carried = markers.value.flatMap((marker, index): Action[] => {
    const tick = marker.tick ?? 0;
    const fields = { tick: tick + start - startOf(section) };
    const goes = moves && holds(section, tick);
    return goes ? [{ action: "update", at: `/adaptive/markers/${index}`, fields }] : [];
  });
  const label = moves ? "Move section" : "Resize section";
  return together(label, [{ action: "update", at, fields: { start, end } }, ...carried]);
}

function dragSection(first: Point, section: Section, edge: Edge | null): Drag {
  const index = sections.value.indexOf(section);
  const [firstBar, endBar] = [barAt(startOf(section)).number, barAt(endOf(section)).number];
  const [low, high] = roomAround(startOf(section), section);
  const grabbed = view.tickAt(first.x) - startOf(section);
  return {
    move(point) {
      const tick = snapped(view.tickAt(point.x) - (edge ? 0 : grabbed), "bar");
      let [start, end] = [startOf(section), endOf(section)];
      if (edge === "start") start = clamp(tick, low, barNumbered(endBar - 1).tick);
      else if (edge === "end") end = clamp(tick, barNumbered(firstBar + 1).tick, high);
      else [start, end] = [tick, barNumbered(barAt(tick).number + endBar - firstBar).tick];
      const fits = sections.value.every(
        (other) => other === section || endOf(other) <= start || startOf(other) >= end,
      );
      draggedSection.show({ index, start, end, fits });
    },
    end(_, moved) {
      const fields = { start: startOf(section), end: endOf(section), enabled: true };
      if (moved) draggedSection.commit(({ start, end }) => placeEdit(section, start, end, !edge));
      else update("/loop", fields);
    },
    cancel: draggedSection.clear,
  };
}

function dragMarker(first: Point, index: number): Drag | null {
  const at = `/adaptive/markers/${index}`;
  const marker = markers.value[index];
  if (first.alt) {
    update(at, { exit: !marker?.exit });
    return null;
  }
  const grabbed = first.x - view.xOf(marker?.tick ?? 0);
  return {
    move: (point) =>
      draggedMarker.show({ index, tick: beatAt({ ...point, x: point.x - grabbed }) }),
    end: () => draggedMarker.commit(({ tick }) => ({ action: "update", at, fields: { tick } })),
    cancel: draggedMarker.clear,
  };
}

function addMarker(point: Point): void {
  const taken = markers.value.map((marker) => marker.name);
  const value = { name: freeName("Marker", taken), tick: beatAt(point) };
  edit({ action: "add", at: "/adaptive/markers", value });
}

function renameMarker(event: MouseEvent, index: number): void {
  const rename = (name: string): void => update(`/adaptive/markers/${index}`, { name });
  askName(event, markers.value[index]?.name ?? "", rename);
}

function markerMenu(event: MouseEvent, index: number): MenuItem[] {
  const at = `/adaptive/markers/${index}`;
  const { exit = false, tail = false } = markers.value[index] ?? {};
  return [
    { label: "Rename…", run: () => renameMarker(event, index) },
    { label: "Exit", checked: exit, run: () => update(at, { exit: !exit }) },
    {
      label: "Bake a Tail Here",
      checked: tail,
      disabled: !exit,
      run: () => update(at, { tail: !tail }),
    },
    "-",
    { label: "Delete", run: () => remove(at) },
  ];
}

export const laneGestures = {
  scrollBy: view.scrollSideways,

  press(point: Point): Drag | null {
    if (markerUnder(point) >= 0) return dragMarker(point, markerUnder(point));
    const found = sectionUnder(point);
    if (!found) return sectionAt(view.tickAt(point.x)) ? null : drawSection(point);
    selectSection(found.section.id);
    return dragSection(point, found.section, found.edge);
  },

  cursor(point: Point): string {
    if (markerUnder(point) >= 0 || sectionUnder(point)?.edge) return "ew-resize";
    return sectionAt(view.tickAt(point.x)) ? "default" : "crosshair";
  },

  doubleClick(point: Point, _: unknown, event: MouseEvent): void {
    const found = sectionUnder(point);
    if (found) renameSection(event, found.section);
    else if (markerUnder(point) >= 0) renameMarker(event, markerUnder(point));
    else if (sectionAt(view.tickAt(point.x))) addMarker(point);
  },

  menu(point: Point, _: unknown, event: MouseEvent): MenuItem[] {
    if (markerUnder(point) >= 0) return markerMenu(event, markerUnder(point));
    const section = sectionAt(view.tickAt(point.x));
    const marker = { label: "Add Marker", run: () => addMarker(point) };
    return section ? sectionMenu(event, section, marker) : [];
  },
};
