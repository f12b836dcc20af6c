import { Trash } from "lucide-preact";
import type { JSX } from "preact";
import { curves, find, layers, nameOf, parameterNamed } from "../model/adaptive";
import { clamp } from "../model/maths";
import { selectedCurve } from "../model/selection";
import type { Curve, CurvePoint } from "../model/types";
import { edit, newGesture, remove, update } from "../server/edits";
import { enqueue } from "../server/queue";
import { Button, Tabs } from "../ui/Button";
import type { Drag, Point } from "../ui/drag";
import { Select } from "../ui/fields";
import type { MenuItem } from "../ui/Menu";
import { Surface, type Size } from "../ui/Surface";
import { drawCurve, held } from "./drawCurve";
import { Plot, pointsOf, targetOf } from "./plot";

const REACH = 9;
const SHAPES: ["linear" | "smooth", string][] = [
  ["linear", "Linear"],
  ["smooth", "Smooth"],
];

function shownIndex(): number {
  return Math.min(selectedCurve.value, curves.value.length - 1);
}

function pointer(): string {
  return `/adaptive/curves/${shownIndex()}`;
}

// The whole list is written, since a file may hold its points in any order.
function setPoints(label: string, points: CurvePoint[], gesture?: number): void {
  edit({ action: "update", at: pointer(), fields: { points }, label, gesture });
}

function pointUnder(plot: Plot, { x, y }: Point): number {
  const distances = pointsOf(plot.curve).map(([value, result]) =>
    Math.hypot(plot.xOf(value) - x, plot.yOf(result) - y),
  );
  return distances.lastIndexOf(Math.min(REACH, ...distances));
}

function dragPoint(plot: Plot, first: Point): Drag | null {
  const points = pointsOf(plot.curve);
  const index = pointUnder(plot, first);
  const original = points[index];
  if (!original) return null;
  const gesture = newGesture();
  const gap = plot.stepped ? 1 : 0;
  const low = (points[index - 1]?.[0] ?? -Infinity) + gap;
  const high = (points[index + 1]?.[0] ?? Infinity) - gap;
  const end = (): void => enqueue(() => (held.value = null));
  held.value = { points, index };
  return {
    move(point) {
      const [right, down] = [point.x - first.x, point.y - first.y];
      const moved = plot.pointAt(plot.xOf(original[0]) + right, plot.yOf(original[1]) + down);
      const kept = Math.abs(right) > Math.abs(down) ? 1 : 0;
      if (point.shift) moved[kept] = original[kept];
      held.value = { points: points.with(index, [clamp(moved[0], low, high), moved[1]]), index };
      setPoints("Move point", held.value.points, gesture);
    },
    end,
    cancel() {
      setPoints("Move point", points, gesture);
      end();
    },
  };
}

function togglePoint(plot: Plot, point: Point): void {
  const points = pointsOf(plot.curve);
  const index = pointUnder(plot, point);
  if (index >= 0) {
    if (points.length > 1) setPoints("Delete point", points.toSpliced(index, 1));
    return;
  }
  const added = plot.pointAt(point.x, point.y);
  const others = points.filter(([x]) => x !== added[0]);
  setPoints("Add point", pointsOf({ ...plot.curve, points: [...others, added] }));
}

function menu(plot: Plot, point: Point): MenuItem[] {
  const shapes = SHAPES.map(([shape, label]) => ({
    label,
    checked: (plot.curve.shape ?? "linear") === shape,
    disabled: plot.stepped,
    run: () => update(pointer(), { shape }),
  }));
  const label = pointUnder(plot, point) < 0 ? "Add Point" : "Delete Point";
  return [...shapes, "-", { label, run: () => togglePoint(plot, point) }];
}

function curveName(curve: Curve): string {
  const layer = find(layers.value, curve.layer) ?? { id: curve.layer };
  return `${nameOf(layer)}: ${targetOf(curve)} ← ${curve.parameter}`;
}

export function CurveTools(): JSX.Element | null {
  const curve = curves.value[shownIndex()];
  if (!curve) return null;
  return (
    <>
      <Select
        label="Curve"
        value={shownIndex()}
        options={curves.value.map((each, index) => [index, curveName(each)])}
        onChange={(index) => (selectedCurve.value = index)}
      />
      <Tabs
        label="Shape"
        class="segments"
        options={SHAPES}
        value={curve.shape ?? "linear"}
        onChange={(shape) => update(pointer(), { shape })}
      />
      <Button icon={Trash} label="Delete curve" onClick={() => remove(pointer())} />
    </>
  );
}

export function CurveEditor(): JSX.Element {
  const curve = curves.value[shownIndex()];
  if (!curve) {
    return (
      <p class="empty">
        A curve lets a parameter move a layer. Add one under Layers, in the Adaptive panel.
      </p>
    );
  }
  const parameter = parameterNamed(curve.parameter);
  if (!parameter) return <p class="empty">There is no parameter “{curve.parameter}”.</p>;
  const plot = (size: Size): Plot => new Plot(curve, parameter, size);
  return (
    <div class="canvas-area">
      <Surface
        label="Curve"
        draw={(pen, size) => drawCurve(pen, plot(size), size)}
        press={(point, size) => dragPoint(plot(size), point)}
        cursor={(point, size) => (pointUnder(plot(size), point) < 0 ? "default" : "move")}
        doubleClick={(point, size) => togglePoint(plot(size), point)}
        menu={(point, size) => menu(plot(size), point)}
      />
    </div>
  );
}
