// All that the game says to the music is two parameters. The composer's rules do the rest.
import { MusicNode } from "attacca";
import type { MusicPosition } from "attacca";
import { listen } from "./controls.js";
import { draw } from "./draw.js";
import { advance, areaOf, createWorld, dangerOf, flare } from "./world.js";

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
const button = document.querySelector("button") as HTMLButtonElement;
const caption = document.querySelector("#music") as HTMLElement;
let world = createWorld();

function describe({ section, bar, beat, pending }: MusicPosition): string {
  const next = pending ? `, and then ${pending.section}` : "";
  return section === "" ? "The end" : `${section}, bar ${bar}, beat ${beat}${next}`;
}

async function start(): Promise<void> {
  const context = new AudioContext();
  const music = await MusicNode.open(context, "demo.mpack");
  music.connect(context.destination);
  await music.play();
  music.on("finished", () => {
    world = createWorld();
    void music.set("area", "Road");
    void music.play();
  });

  const goalOf = listen(canvas, () => {
    flare(world, Math.abs(music.position.beatFraction - 0.5) > 0.3);
  });
  let before = performance.now();
  const frame = (): void => {
    const now = performance.now();
    advance(world, goalOf(world.hero), Math.min((now - before) / 1000, 0.1));
    before = now;
    void music.set("intensity", 0.25 + 0.75 * dangerOf(world));
    void music.set("area", areaOf(world));

    const position = music.position;
    draw(pen, world, (1 - position.beatFraction) ** 3);
    caption.textContent = describe(position);
    requestAnimationFrame(frame);
  };
  frame();
}

draw(pen, world, 0);
button.addEventListener("click", () => {
  button.remove();
  start().catch((error: unknown) => (caption.textContent = String(error)));
});
