// Bar numbers, with the loop region above them.
import type { JSX } from "preact";
import { barAt, barNumbered, meterMap, snapped, type Snap } from "../model/meter";
import { loop, ppq } from "../model/song";
import { tempoMap } from "../model/tempo";
import { short } from "../model/words";
import { Preview, update } from "../server/edits";
import { command } from "../server/queue";
import type { Drag, Point } from "../ui/drag";
import { openFloating } from "../ui/floating";
import { fill, ink, write, type Pen } from "../ui/paint";
import { Surface, type Size } from "../ui/Surface";
import { BarPopover } from "./BarPopover";
import { visibleBars } from "./grid";
import type { Viewport } from "./viewport";

const LOOP_HEIGHT = 10;
const EDGE = 5;

const dragged = new Preview<typeof loop.value>();

/** Labels for the changes of tempo and signature in sight, as many as have room. */
function changesIn(
  pen: Pen,
  view: Viewport,
  width: number,
): { x: number; right: number; text: string }[] {
  const changes = new Map<number, string>();
  for (const { bar, timeSignature } of meterMap.value) {
    changes.set(barNumbered(bar ?? 1).tick, (timeSignature ?? [4, 4]).join("/"));
  }
  for (const { beat, bpm } of tempoMap.value) {
    const tick = (beat ?? 0) * ppq.value;
    changes.set(tick, `${changes.get(tick) ?? ""} ♩${short(bpm)}`.trim());
  }
  const labels = [];
  let right = 0;
  for (const [tick, text] of [...changes].sort(([a], [b]) => a - b)) {
    const x = view.xOf(tick);
    if (x < right || x > width) continue;
    right = x + pen.measureText(text).width + 9;
    labels.push({ x, right, text });
  }
  return labels;
}

function draw(pen: Pen, view: Viewport, { width, height }: Size): void {
  fill(pen, ink.panel, 0, 0, width, height);
  const region = dragged.value ?? loop.value;
  const left = Math.max(-1, view.xOf(region.start));
  const length = Math.min(width, view.xOf(region.end)) - left;
  if (length > 0) fill(pen, region.enabled ? ink.accent : ink.strongLine, left, 3, length, 5);
  const middle = (LOOP_HEIGHT + height) / 2;
  const changes = changesIn(pen, view, width);
  for (const bar of visibleBars(view, width, 36)) {
    const x = view.xOf(bar.tick);
    fill(pen, ink.strongLine, x, LOOP_HEIGHT + 2, 1, height);
    const covered = changes.some((change) => change.x < x + 24 && x < change.right);
    if (!covered) write(pen, String(bar.number), ink.dim, x + 5, middle);
    for (let beat = 1; beat < bar.signature[0] && bar.beatTicks * view.pixelsPerTick > 12; beat++) {
      fill(pen, ink.strongLine, view.xOf(bar.tick + beat * bar.beatTicks), height - 4, 1, 4);
    }
  }
  for (const { x, right, text } of changes) {
    fill(pen, ink.raised, x, middle - 7, right - x, 14);
    write(pen, text, ink.text, x + 4, middle);
  }
}

function loopPart(view: Viewport, { x }: Point): "start" | "end" | "whole" | null {
  const [left, right] = [view.xOf(loop.value.start), view.xOf(loop.value.end)];
  if (Math.abs(x - right) <= EDGE) return "end";
  if (Math.abs(x - left) <= EDGE) return "start";
  return x > left && x < right ? "whole" : null;
}

function dragLoop(view: Viewport, first: Point, snap: Snap): Drag {
  const { start, end, enabled } = loop.value;
  const part = loopPart(view, first);
  const grabbed = view.tickAt(first.x);
  return {
    move(point) {
      const grid = point.shift ? 0 : snap;
      const tick = view.tickAt(point.x);
      const moved = snapped(part === "whole" ? start + tick - grabbed : tick, grid);
      const other = {
        start: end,
        end: start,
        whole: moved + end - start,
        new: snapped(grabbed, grid),
      };
      const fixed = other[part ?? "new"];
      if (moved === fixed) return;
      dragged.show({ enabled: true, start: Math.min(moved, fixed), end: Math.max(moved, fixed) });
    },
    end(_, moved) {
      if (moved) dragged.commit((fields) => ({ action: "update", at: "/loop", fields }));
      else if (part) update("/loop", { enabled: !enabled });
    },
    cancel: dragged.clear,
  };
}

interface Props {
  label: string;
  view: Viewport;
  snap: Snap;
}

export function Ruler({ label, view, snap }: Props): JSX.Element {
  function seek(point: Point): void {
    const tick = snapped(view.tickAt(point.x), point.shift ? 0 : snap);
    command({ command: "seek", tick }, "seek");
  }

  function press(point: Point): Drag {
    if (point.y < LOOP_HEIGHT) return dragLoop(view, point, snap);
    seek(point);
    return { move: seek };
  }

  function cursor(point: Point): string {
    if (point.y >= LOOP_HEIGHT) return "default";
    const part = loopPart(view, point);
    return part === "whole" ? "grab" : part ? "ew-resize" : "crosshair";
  }

  return (
    <div class="ruler">
      <Surface
        label={label}
        draw={(pen, size) => draw(pen, view, size)}
        press={press}
        cursor={cursor}
        wheel={view.wheel}
        scrollBy={view.scrollSideways}
        menu={(point, _, event) => {
          const { number } = barAt(view.tickAt(point.x));
          const run = (): void => openFloating(event, <BarPopover number={number} />);
          return [{ label: `Tempo and Signature at Bar ${number}…`, run }];
        }}
      />
    </div>
  );
}
