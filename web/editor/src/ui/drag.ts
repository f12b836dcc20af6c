/** A pointer, in the pixels of the element that the drag began on. */
export interface Point {
  x: number;
  y: number;
  shift: boolean;
  alt: boolean;
  /** Ctrl, or Cmd on a Mac. */
  mod: boolean;
}

export interface Drag {
  /** Not called until the pointer has left the spot, so that a click moves nothing. */
  move?(point: Point): void;
  end?(point: Point, moved: boolean): void;
  /** Escape was pressed. Without this, the drag ends where it is. */
  cancel?(): void;
}

const SLOP = 3;
const SCROLL_SHARE = 0.25;

export function pointIn(element: Element, event: MouseEvent): Point {
  const box = element.getBoundingClientRect();
  return {
    x: event.clientX - box.left,
    y: event.clientY - box.top,
    shift: event.shiftKey,
    alt: event.altKey,
    mod: event.ctrlKey || event.metaKey,
  };
}

function overshoot(position: number, size: number): number {
  return (Math.min(position, 0) + Math.max(position - size, 0)) * SCROLL_SHARE;
}

/** `scrollBy` is called on each frame for which the pointer is outside the element. */
export function followDrag(
  element: Element,
  down: PointerEvent,
  drag: Drag,
  scrollBy?: (x: number, y: number) => void,
): void {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let latest: MouseEvent = down;
  let moved = false;

  function scroll(): void {
    if (listening.signal.aborted || !scrollBy) return;
    const point = pointIn(element, latest);
    const x = overshoot(point.x, element.clientWidth);
    const y = overshoot(point.y, element.clientHeight);
    if (x !== 0 || y !== 0) {
      scrollBy(x, y);
      drag.move?.(point);
    }
    requestAnimationFrame(scroll);
  }

  function move(event: PointerEvent): void {
    latest = event;
    if (!moved && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) >= SLOP) {
      moved = true;
      // This also spares the browser finding what is under the pointer on every move.
      element.setPointerCapture(event.pointerId);
      requestAnimationFrame(scroll);
    }
    if (moved) drag.move?.(pointIn(element, event));
  }

  function end(): void {
    listening.abort();
    drag.end?.(pointIn(element, latest), moved);
  }

  function cancel(): void {
    listening.abort();
    if (drag.cancel) drag.cancel();
    else end();
  }

  // Keys would edit the document under the drag.
  function key(event: KeyboardEvent): void {
    event.stopPropagation();
    if (event.key === "Escape") cancel();
  }

  addEventListener("pointermove", move, options);
  addEventListener("pointerup", end, options);
  addEventListener("pointercancel", cancel, options);
  addEventListener("keydown", key, options);
}

/** A pointerdown handler that starts a drag with the main button. */
export function dragHandler(
  begin: (point: Point, element: HTMLElement) => Drag | null,
): (event: PointerEvent) => void {
  return (event) => {
    const element = event.currentTarget as HTMLElement;
    const drag = event.button === 0 ? begin(pointIn(element, event), element) : null;
    if (drag) followDrag(element, event, drag);
  };
}
