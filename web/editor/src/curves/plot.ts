// Where a curve's values lie on the canvas.
import { kindOf, rangeOf } from "../model/adaptive";
import { clamp, fineStep, linear, logarithmic, roundTo, SILENCE_DB } from "../model/maths";
import type { Scale } from "../model/maths";
import type { Curve, CurvePoint, Parameter } from "../model/types";
import { decibelText, hertzText } from "../model/words";
import type { Box } from "../ui/paint";
import type { Size } from "../ui/Surface";

export interface Axis {
  scale: Scale;
  marks: number[];
  text(value: number): string;
  round(value: number): number;
}

const AXES: Record<"volume" | "cutoff", Axis> = {
  volume: {
    scale: linear(SILENCE_DB, 6),
    marks: [0, -12, -24, -36, -48, -60, SILENCE_DB],
    text: (db) => `${decibelText(db).replace(".0", "")} dB`,
    round: (db) => (Math.abs(db) < 0.6 ? 0 : roundTo(db, 0.1)),
  },
  cutoff: {
    scale: logarithmic(20, 20000),
    marks: [20, 100, 300, 1000, 3000, 10000, 20000],
    text: hertzText,
    round: (hertz) => Number(hertz.toPrecision(3)),
  },
};

export function targetOf(curve: Curve): "volume" | "cutoff" {
  return curve.target ?? "volume";
}

export function pointsOf(curve: Curve): CurvePoint[] {
  return [...(curve.points ?? [])].sort((a, b) => a[0] - b[0]);
}

export class Plot {
  readonly box: Box;
  readonly axis: Axis;
  readonly stepped: boolean;
  readonly range: [number, number];
  private readonly across: Scale;

  constructor(
    readonly curve: Curve,
    readonly parameter: Parameter,
    size: Size,
  ) {
    this.box = { x: 58, y: 14, width: size.width - 78, height: size.height - 40 };
    this.axis = AXES[targetOf(curve)];
    this.stepped = kindOf(parameter) !== "continuous";
    this.range = rangeOf(parameter);
    // Each whole value has a column, with its point in the middle.
    const margin = this.stepped ? 0.5 : 0;
    this.across = linear(this.range[0] - margin, this.range[1] + margin);
  }

  xOf(value: number): number {
    return this.box.x + this.across.toUnit(value) * this.box.width;
  }

  yOf(value: number): number {
    const unit = clamp(this.axis.scale.toUnit(value) || 0, 0, 1);
    return this.box.y + (1 - unit) * this.box.height;
  }

  valueAt(x: number): number {
    return this.across.fromUnit((x - this.box.x) / this.box.width);
  }

  /** The nearest point that is worth writing down. */
  pointAt(x: number, y: number): CurvePoint {
    const step = this.stepped ? 1 : fineStep(this.range[1] - this.range[0]);
    const unit = clamp(1 - (y - this.box.y) / this.box.height, 0, 1);
    return [
      clamp(roundTo(this.valueAt(x), step), ...this.range),
      this.axis.round(this.axis.scale.fromUnit(unit)),
    ];
  }

  /** What a curve gives for a value of the parameter. Its points must be in order. */
  evaluate(points: CurvePoint[], shape: Curve["shape"], value: number): number {
    const at = this.stepped ? Math.round(value) : value;
    const index = points.findLastIndex(([x]) => x <= at);
    const [left, right] = [points[index], points[index + 1]];
    if (!left || !right || this.stepped) return (left ?? right)?.[1] ?? 0;
    const along = (at - left[0]) / (right[0] - left[0]);
    const eased = shape === "smooth" ? (1 - Math.cos(Math.PI * along)) / 2 : along;
    const { scale } = this.axis;
    return scale.fromUnit(scale.toUnit(left[1]) * (1 - eased) + scale.toUnit(right[1]) * eased);
  }
}
