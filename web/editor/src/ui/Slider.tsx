import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { clamp, roundTo, type Scale } from "../model/maths";
import { newGesture } from "../server/edits";
import { enqueue } from "../server/queue";
import { dragHandler, type Drag, type Point } from "./drag";

interface Props {
  label: string;
  value: number;
  scale: Scale;
  step: number;
  /** What a double click sets. */
  initial: number;
  /** Where the filled part starts, if not at the bottom. */
  origin?: number;
  /** A second, hollow thumb. */
  ghost?: number;
  vertical?: boolean;
  onChange: (value: number, gesture: number) => void;
}

const THUMB = 9;
const FINE = 0.15;
const KEY_TRAVEL: Record<string, number> = {
  ArrowRight: 0.01,
  ArrowUp: 0.01,
  ArrowLeft: -0.01,
  ArrowDown: -0.01,
  PageUp: 0.1,
  PageDown: -0.1,
  End: 1,
  Home: -1,
};

export function Slider(props: Props): JSX.Element {
  const { scale, step, vertical } = props;
  const [draft, setDraft] = useState<number | null>(null);
  const value = draft ?? props.value;
  const unitOf = (of: number): number => clamp(scale.toUnit(of), 0, 1);
  const valueAt = (unit: number): number =>
    clamp(roundTo(scale.fromUnit(clamp(unit, 0, 1)), step), scale.fromUnit(0), scale.fromUnit(1));

  function set(to: number, gesture: number): void {
    setDraft(to);
    props.onChange(to, gesture);
  }

  function release(): void {
    enqueue(() => setDraft(null));
  }

  function press(first: Point, element: HTMLElement): Drag {
    const gesture = newGesture();
    const length = vertical ? element.clientHeight : element.clientWidth;
    const along = (point: Point): number => (vertical ? 1 - point.y / length : point.x / length);
    let last = along(first);
    let unit = unitOf(value);
    if (Math.abs(last - unit) * length > THUMB) set(valueAt((unit = last)), gesture);
    return {
      move(point) {
        unit += (along(point) - last) * (point.shift ? FINE : 1);
        last = along(point);
        set(valueAt(unit), gesture);
      },
      end: release,
    };
  }

  function key(event: KeyboardEvent): void {
    const travel = KEY_TRAVEL[event.key];
    if (!travel) return;
    event.preventDefault();
    event.stopPropagation();
    const moved = valueAt(unitOf(value) + travel);
    const stepped = valueAt(scale.toUnit(value + Math.sign(travel) * step));
    set(moved === value ? stepped : moved, newGesture());
    release();
  }

  const origin = props.origin === undefined ? 0 : unitOf(props.origin);
  return (
    <div
      class={`slider ${vertical ? "vertical" : "horizontal"}`}
      role="slider"
      tabIndex={0}
      aria-label={props.label}
      aria-orientation={vertical ? "vertical" : "horizontal"}
      aria-valuenow={value}
      aria-valuemin={scale.fromUnit(0)}
      aria-valuemax={scale.fromUnit(1)}
      style={{
        "--at": unitOf(value),
        "--from": Math.min(origin, unitOf(value)),
        "--to": Math.max(origin, unitOf(value)),
      }}
      onPointerDown={dragHandler(press)}
      onDblClick={() => props.onChange(props.initial, newGesture())}
      onKeyDown={key}
    >
      <i class="filled" />
      {props.ghost !== undefined && (
        <i class="thumb ghost" style={{ "--at": unitOf(props.ghost) }} />
      )}
      <i class="thumb" />
    </div>
  );
}
