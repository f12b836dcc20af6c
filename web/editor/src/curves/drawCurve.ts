import { signal } from "@preact/signals";
import { curves, find, layerColor, layers, nameOf } from "../model/adaptive";
import { valueText } from "../model/sentences";
import type { Curve, CurvePoint } from "../model/types";
import { now } from "../server/state";
import { fill, ink, tag, write, type Pen } from "../ui/paint";
import type { Size } from "../ui/Surface";
import { pointsOf, targetOf, type Plot } from "./plot";

/** The curve's points while one of them is dragged. */
export const held = signal<{ points: CurvePoint[]; index: number } | null>(null);

const MARK_SPACING = 64;

function colorOf(curve: Curve): string {
  const layer = find(layers.value, curve.layer);
  return layer ? layerColor(layer) : ink.dim;
}

function drawAxes(pen: Pen, plot: Plot): void {
  const { box, axis, range } = plot;
  fill(pen, ink.sunken, box.x, box.y, box.width, box.height);
  pen.textAlign = "right";
  for (const mark of axis.marks) {
    fill(pen, mark === 0 ? ink.strongLine : ink.faintLine, box.x, plot.yOf(mark), box.width, 1);
    write(pen, axis.text(mark), ink.dim, box.x - 8, plot.yOf(mark));
  }
  pen.textAlign = "center";
  const wanted = ((range[1] - range[0]) * MARK_SPACING) / box.width || 1;
  const decade = 10 ** Math.floor(Math.log10(wanted));
  const round = decade * ([1, 2, 5].find((factor) => factor * decade >= wanted) ?? 10);
  const step = plot.stepped ? Math.max(1, round) : round;
  for (let index = Math.ceil(range[0] / step); index * step <= range[1] + step / 1e6; index++) {
    const value = index * step;
    fill(pen, ink.faintLine, plot.xOf(plot.stepped ? value - 0.5 : value), box.y, 1, box.height);
    const text = valueText(plot.parameter.name, value);
    write(pen, text, ink.dim, plot.xOf(value), box.y + box.height + 14);
  }
  pen.textAlign = "left";
}

function trace(pen: Pen, plot: Plot, curve: Curve, points: CurvePoint[]): void {
  pen.beginPath();
  for (let x = plot.box.x; x <= plot.box.x + plot.box.width; x++) {
    const value = Math.min(plot.valueAt(x), plot.range[1]);
    pen.lineTo(x, plot.yOf(plot.evaluate(points, curve.shape, value)));
  }
  pen.strokeStyle = colorOf(curve);
  pen.stroke();
}

function drawGhosts(pen: Pen, plot: Plot): void {
  const ghosts = curves.value.filter(
    (curve) =>
      curve !== plot.curve &&
      curve.parameter === plot.curve.parameter &&
      targetOf(curve) === targetOf(plot.curve) &&
      curve.points?.length,
  );
  pen.save();
  pen.textAlign = "right";
  ghosts.forEach((curve, index) => {
    pen.globalAlpha = 0.55;
    pen.setLineDash([5, 4]);
    trace(pen, plot, curve, pointsOf(curve));
    pen.globalAlpha = 0.9;
    const name = nameOf(find(layers.value, curve.layer) ?? { id: curve.layer });
    const { x, y, width, height } = plot.box;
    write(
      pen,
      `╌ ${name}`,
      colorOf(curve),
      x + width - 10,
      y + height - 14 * (ghosts.length - index),
    );
  });
  pen.restore();
}

function dot(pen: Pen, x: number, y: number, radius: number, color: string): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = color;
  pen.fill();
}

export function drawCurve(pen: Pen, plot: Plot, size: Size): void {
  const { box, curve, parameter, axis } = plot;
  const points = held.value?.points ?? pointsOf(curve);
  const describe = ([x, y]: CurvePoint): string =>
    `${parameter.name} ${valueText(parameter.name, x)} · ${axis.text(y)}`;
  fill(pen, ink.ground, 0, 0, size.width, size.height);
  drawAxes(pen, plot);
  drawGhosts(pen, plot);
  if (points.length === 0) return;
  pen.lineWidth = 2;
  trace(pen, plot, curve, points);
  pen.lineWidth = 1;
  pen.lineTo(box.x + box.width, box.y + box.height);
  pen.lineTo(box.x, box.y + box.height);
  pen.fillStyle = `${colorOf(curve)}16`;
  pen.fill();

  const live = now.value?.parameters.find(({ name }) => name === parameter.name)?.value;
  if (live !== undefined) {
    const result = plot.evaluate(points, curve.shape, live);
    fill(pen, ink.accent, plot.xOf(live), box.y, 1, box.height);
    dot(pen, Math.round(plot.xOf(live)) + 0.5, plot.yOf(result), 3.5, ink.accent);
    tag(pen, describe([live, result]), plot.xOf(live), box.y + box.height + 14, size.width);
  }
  for (const [x, y] of points) {
    dot(pen, plot.xOf(x), plot.yOf(y), 5.5, colorOf(curve));
    dot(pen, plot.xOf(x), plot.yOf(y), 3, ink.sunken);
  }
  const dragged = held.value && points[held.value.index];
  if (dragged) {
    const y = plot.yOf(dragged[1]);
    tag(pen, describe(dragged), plot.xOf(dragged[0]), y + (y < 50 ? 22 : -22), size.width);
  }
}
