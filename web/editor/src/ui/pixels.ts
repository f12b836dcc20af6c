import type { Brush, Pen } from "./paint";
import type { Size } from "./Surface";

const pixelsOfColors = new Map<string, number>();

function pixelOf(color: string): number {
  let pixel = pixelsOfColors.get(color);
  if (pixel === undefined) {
    const channels = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
    pixel = new Int32Array(Uint8Array.of(...channels, 255).buffer)[0] ?? 0;
    pixelsOfColors.set(color, pixel);
  }
  return pixel;
}

const SHORT_RUN = 16;

/** Paints whole-pixel rectangles in #rrggbb. A canvas takes many times longer over tiny ones. */
export class PixelSheet implements Brush {
  private image = new ImageData(1, 1);
  private pixels = new Int32Array(1);
  private width = 1;
  private height = 1;
  private pixel = 0;
  private readonly canvas = document.createElement("canvas");

  resize({ width, height }: Size): void {
    if (width === this.width && height === this.height) return;
    this.image = new ImageData(Math.max(1, width), Math.max(1, height));
    this.pixels = new Int32Array(this.image.data.buffer);
    [this.width, this.height] = [width, height];
    Object.assign(this.canvas, { width, height });
  }

  set fillStyle(color: string) {
    this.pixel = pixelOf(color);
  }

  fillRect(x: number, y: number, width: number, height: number): void {
    const { pixels, pixel } = this;
    const left = Math.max(0, x);
    const run = Math.min(this.width, x + width) - left;
    const bottom = Math.min(this.height, y + height);
    for (let row = Math.max(0, y); row < bottom; row++) {
      const first = row * this.width + left;
      if (run > SHORT_RUN) pixels.fill(pixel, first, first + run);
      else for (let at = first; at < first + run; at++) pixels[at] = pixel;
    }
  }

  repeatTopRow(): void {
    for (let row = 1; row < this.height; row++)
      this.pixels.copyWithin(row * this.width, 0, this.width);
  }

  copyTo(pen: Pen): void {
    if (devicePixelRatio === 1) return pen.putImageData(this.image, 0, 0);
    // Only drawImage scales.
    this.canvas.getContext("2d")?.putImageData(this.image, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.canvas, 0, 0);
  }
}
