import type { Peaks } from "../server/peaks";
import type { Box, Brush } from "./paint";

/** Fills each column of the box with the pen's colour. `secondsAt` maps x to the file's time. */
export function drawWaveform(
  pen: Brush,
  { peaks, from, to, sampleRate }: Peaks,
  box: Box,
  secondsAt: (x: number) => number,
  gain = 1,
): void {
  const columns = peaks.length / 2;
  const columnAt = (x: number): number =>
    ((secondsAt(x) * sampleRate - from) / (to - from)) * columns;
  const half = box.height / 2;
  // The square root keeps quiet tails visible beside loud attacks.
  const yOf = (sample: number): number =>
    Math.round(
      box.y + half * (1 - Math.sign(sample) * Math.min(1, Math.abs(sample * gain) ** 0.5)),
    );
  for (let x = Math.floor(box.x); x < box.x + box.width; x++) {
    const first = Math.floor(columnAt(x));
    if (first < 0 || first >= columns) continue;
    const end = Math.min(columns, Math.max(first + 1, Math.floor(columnAt(x + 1))));
    let low = 0;
    let high = 0;
    for (let column = first; column < end; column++) {
      low = Math.min(low, peaks[2 * column] ?? 0);
      high = Math.max(high, peaks[2 * column + 1] ?? 0);
    }
    pen.fillRect(x, yOf(high), 1, Math.max(1, yOf(low) - yOf(high)));
  }
}
