export type Edge = "start" | "end";

const EDGE = 6;

/** The edge of a block that `x` is on. A narrow block keeps a middle to be moved by. */
export function edgeAt(x: number, left: number, right: number): Edge | null {
  const reach = Math.min(EDGE, (right - left) / 3);
  return x >= right - reach ? "end" : x < left + reach ? "start" : null;
}
