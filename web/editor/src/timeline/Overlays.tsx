// What lies over a timeline's canvas, and moves without its being painted again.
import { untracked, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { playhead, sounding } from "../server/state";
import { dragHandler } from "../ui/drag";
import type { Viewport } from "./viewport";

/** With `follows`, it turns the page as it leaves it, unless the user has scrolled away. */
export function Playhead({ view, follows }: { view: Viewport; follows?: boolean }): JSX.Element {
  const previous = useRef<number | null>(null);
  const inSight = (tick: number | null): tick is number =>
    tick !== null && view.xOf(tick) >= 0 && view.xOf(tick) < view.size.value.width;
  useSignalEffect(() => {
    const tick = playhead.value;
    untracked(() => {
      if (follows && tick !== null && sounding.value && inSight(previous.current))
        view.reveal(tick);
    });
    previous.current = tick;
  });
  const tick = playhead.value;
  return (
    <div class="playhead-track">
      {inSight(tick) && (
        <i class="playhead" style={{ transform: `translateX(${view.xOf(tick)}px)` }} />
      )}
    </div>
  );
}

const SHORTEST_THUMB = 28;

export function Scrollbar({ view, axis }: { view: Viewport; axis: "x" | "y" }): JSX.Element {
  const across = axis === "x";
  const shown = across ? view.size.value.width : view.size.value.height;
  const range = (across ? view.fullWidth() : view.fullHeight()) - shown;
  const position = (across ? view.left : view.top).value;
  const length = Math.max(SHORTEST_THUMB, (shown * shown) / (range + shown));
  const scale = range / (shown - length);
  const press = dragHandler((first) => ({
    move(point) {
      const by = (point[axis] - first[axis]) * scale;
      view.scrollBy(across ? by : 0, across ? 0 : by);
    },
  }));
  return (
    <i
      class={`scroll-thumb ${axis}`}
      role="scrollbar"
      aria-orientation={across ? "horizontal" : "vertical"}
      aria-valuenow={position}
      data-zoom={view.pixelsPerQuarter.value}
      hidden={range <= 0}
      style={{
        [across ? "width" : "height"]: `${length}px`,
        transform: `translate${axis.toUpperCase()}(${Math.min(position, range) / scale}px)`,
      }}
      onPointerDown={press}
    />
  );
}
