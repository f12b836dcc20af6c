import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { clamp } from "../model/maths";
import { dragHandler } from "./drag";

interface Props {
  label: string;
  /** The size of the pane below it, or to its right. */
  size: Signal<number>;
  axis: "x" | "y";
  min: number;
}

const LEFT_OVER = { x: 520, y: 220 };

export function Splitter({ label, size, axis, min }: Props): JSX.Element {
  const press = dragHandler((first) => ({
    move(point) {
      const room = (axis === "x" ? innerWidth : innerHeight) - LEFT_OVER[axis];
      size.value = clamp(size.value - (point[axis] - first[axis]), min, room);
    },
  }));
  return (
    <div class={`splitter ${axis}`} role="separator" aria-label={label} onPointerDown={press} />
  );
}
