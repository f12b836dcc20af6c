import { HEIGHT, WIDTH } from "./world.js";
import type { Point } from "./world.js";

/** Listens to the keys and the pointer. Returns where they ask a hero to go. */
export function listen(canvas: HTMLCanvasElement, onFlare: () => void): (hero: Point) => Point {
  const held = new Set<string>();
  let pointer: Point | undefined;
  addEventListener("keydown", (event) => {
    if (event.key !== " " && !event.key.startsWith("Arrow")) return;
    event.preventDefault();
    if (event.key === " ") onFlare();
    else pointer = undefined;
    held.add(event.key);
  });
  addEventListener("keyup", (event) => held.delete(event.key));
  canvas.addEventListener("pointerdown", onFlare);
  canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
    pointer = {
      x: (offsetX * WIDTH) / canvas.clientWidth,
      y: (offsetY * HEIGHT) / canvas.clientHeight,
    };
  });
  const axis = (less: string, more: string): number =>
    100 * (Number(held.has(more)) - Number(held.has(less)));
  return ({ x, y }) =>
    pointer ?? { x: x + axis("ArrowLeft", "ArrowRight"), y: y + axis("ArrowUp", "ArrowDown") };
}
