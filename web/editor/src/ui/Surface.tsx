import { effect } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { followDrag, pointIn, type Drag, type Point } from "./drag";
import { openMenu, type MenuItem } from "./Menu";
import { FONT, type Pen } from "./paint";

export interface Size {
  width: number;
  height: number;
}

export interface SurfaceProps {
  label: string;
  /** Must cover the canvas. Runs again, at most once a frame, when a signal that it read changes. */
  draw: (pen: Pen, size: Size) => void;
  press?: (point: Point, size: Size) => Drag | null;
  doubleClick?: (point: Point, size: Size, event: MouseEvent) => void;
  cursor?: (point: Point, size: Size) => string;
  menu?: (point: Point, size: Size, event: MouseEvent) => MenuItem[];
  wheel?: (event: WheelEvent, point: Point, size: Size) => void;
  scrollBy?: (x: number, y: number) => void;
  resized?: (size: Size) => void;
}

class Painter {
  size: Size = { width: 0, height: 0 };
  private frame = 0;
  private unwatch?: () => void;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly draw: SurfaceProps["draw"],
  ) {}

  readonly schedule = (): void => {
    this.frame ||= requestAnimationFrame(() => this.paint());
  };

  resize(size: Size): void {
    this.size = size;
    this.canvas.width = Math.round(size.width * devicePixelRatio);
    this.canvas.height = Math.round(size.height * devicePixelRatio);
    this.paint();
  }

  stop(): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.unwatch?.();
  }

  private paint(): void {
    this.stop();
    const pen = this.canvas.getContext("2d", { alpha: false });
    if (!pen || this.size.width === 0) return;
    let drawn = false;
    this.unwatch = effect(() => {
      if (drawn) return this.schedule();
      drawn = true;
      pen.save();
      pen.scale(devicePixelRatio, devicePixelRatio);
      pen.font = FONT;
      pen.textBaseline = "middle";
      this.draw(pen, this.size);
      pen.restore();
    });
  }
}

/** A canvas that fills its parent, with the pointer's events in its own pixels. */
export function Surface(props: SurfaceProps): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const painter = useRef<Painter>();
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const element = canvas.current;
    if (!element) return undefined;
    const made = new Painter(element, (pen, size) => latest.current.draw(pen, size));
    const observer = new ResizeObserver(() => {
      const size = { width: element.clientWidth, height: element.clientHeight };
      latest.current.resized?.(size);
      made.resize(size);
    });
    observer.observe(element);
    painter.current = made;
    return () => {
      observer.disconnect();
      made.stop();
    };
  }, []);
  useLayoutEffect(() => painter.current?.schedule());

  type Event = MouseEvent & { currentTarget: HTMLCanvasElement };
  const at = (event: Event): [Point, Size] => [
    pointIn(event.currentTarget, event),
    painter.current?.size ?? { width: 0, height: 0 },
  ];

  return (
    <canvas
      ref={canvas}
      class="surface"
      role="img"
      aria-label={props.label}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        const drag = props.press?.(...at(event));
        if (drag) followDrag(event.currentTarget, event, drag, props.scrollBy);
      }}
      onPointerMove={(event) => {
        if (event.buttons !== 0 || !props.cursor) return;
        event.currentTarget.style.cursor = props.cursor(...at(event));
      }}
      onDblClick={(event) => props.doubleClick?.(...at(event), event)}
      onContextMenu={(event) => openMenu(event, props.menu?.(...at(event), event) ?? [])}
      onWheel={props.wheel && ((event) => props.wheel?.(event, ...at(event)))}
    />
  );
}
