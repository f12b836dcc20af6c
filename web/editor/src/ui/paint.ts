// What the canvases share: the stylesheet's colours, and a few shapes.
export type Pen = CanvasRenderingContext2D;

/** As much of a pen as rectangles need. */
export type Brush = Pick<Pen, "fillStyle" | "fillRect">;

const style = getComputedStyle(document.documentElement);
const color = (name: string): string => style.getPropertyValue(`--${name}`).trim();

export const ink = {
  ground: color("ground"),
  sunken: color("sunken"),
  panel: color("panel"),
  raised: color("raised"),
  faintLine: color("faint-line"),
  line: color("line"),
  strongLine: color("strong-line"),
  dim: color("dim"),
  text: color("text"),
  bright: color("bright"),
  accent: color("accent"),
  error: color("error"),
};

export const FONT = `11px ${style.fontFamily}`;
export const BOLD_FONT = `600 ${FONT}`;

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export function boxBetween(x0: number, y0: number, x1: number, y1: number): Box {
  const [x, y] = [Math.min(x0, x1), Math.min(y0, y1)];
  return { x, y, width: Math.abs(x1 - x0), height: Math.abs(y1 - y0) };
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function fill(pen: Brush, color: string, x: number, y: number, w: number, h: number): void {
  pen.fillStyle = color;
  pen.fillRect(Math.round(x), Math.round(y), Math.round(w), Math.round(h));
}

export function block(pen: Pen, box: Box, color: string | null, outline?: string): void {
  pen.beginPath();
  pen.roundRect(box.x + 0.5, box.y + 0.5, Math.max(1, box.width - 1), box.height - 1, 3);
  if (color) {
    pen.fillStyle = color;
    pen.fill();
  }
  if (outline) {
    pen.strokeStyle = outline;
    pen.stroke();
  }
}

export function marquee(pen: Pen, box: Box): void {
  block(pen, box, `${ink.accent}18`, ink.accent);
}

const ELLIPSIS_WIDTH = 10;
const WIDEST_LETTER = 12;

/** Text with its middle at `y`, shortened to `width`. */
export function write(
  pen: Pen,
  text: string,
  color: string,
  x: number,
  y: number,
  width = Infinity,
): void {
  pen.fillStyle = color;
  const needed = text.length * WIDEST_LETTER <= width ? 0 : pen.measureText(text).width;
  if (needed <= width) return pen.fillText(text, x, y);
  const kept = Math.floor((text.length * (width - ELLIPSIS_WIDTH)) / needed);
  if (kept >= 2) pen.fillText(`${text.slice(0, kept).trimEnd()}…`, x, y, width);
}

/** A label on its own ground, kept between 0 and `right`. */
export function tag(pen: Pen, text: string, x: number, y: number, right: number): void {
  const width = Math.ceil(pen.measureText(text).width) + 12;
  const left = Math.round(Math.max(0, Math.min(x - width / 2, right - width)));
  block(pen, { x: left, y: Math.round(y) - 8, width, height: 17 }, ink.panel, ink.accent);
  write(pen, text, ink.accent, left + 6, Math.round(y) + 1);
}
