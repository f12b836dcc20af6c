import { HEIGHT, HOME, WIDTH } from "./world.js";
import type { Point, World } from "./world.js";

type Pen = CanvasRenderingContext2D;

function glow(pen: Pen, at: Point, radius: number, colour: string, alpha: number): void {
  const light = pen.createRadialGradient(at.x, at.y, 0, at.x, at.y, radius);
  light.addColorStop(0, `rgb(${colour} / ${alpha})`);
  light.addColorStop(1, `rgb(${colour} / 0)`);
  pen.fillStyle = light;
  pen.fillRect(at.x - radius, at.y - radius, 2 * radius, 2 * radius);
}

function disc(pen: Pen, at: Point, radius: number, colour: string): void {
  pen.fillStyle = `rgb(${colour})`;
  pen.beginPath();
  pen.arc(at.x, at.y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function drawLand(pen: Pen): void {
  pen.fillStyle = "#131a22";
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  pen.fillStyle = "#192a27";
  for (let tree = 1; tree < 110; tree++) {
    const [x, y] = [(tree * tree * 37) % WIDTH, (tree * 193) % HEIGHT];
    pen.fill(new Path2D(`M${x} ${y - 16} l10 26 h-20 z`));
  }
  pen.strokeStyle = "#242b36";
  pen.lineWidth = 34;
  pen.stroke(new Path2D("M-20 400 C250 420 330 230 520 280 S820 380 905 130"));
  glow(pen, HOME, 80, "242 196 109", 0.3);
  pen.fillStyle = "#c99a52";
  pen.fill(new Path2D(`M${HOME.x} ${HOME.y - 24} l24 20 h-7 v22 h-34 v-22 h-7 z`));
}

/** `pulse` is 1 on a beat, and falls to 0 before the next. */
export function draw(pen: Pen, world: World, pulse: number): void {
  drawLand(pen);
  for (const foe of world.foes) {
    const colour = foe.boss ? "226 84 110" : "120 170 255";
    const size = (foe.boss ? 14 + foe.health : 4 + foe.health) * (foe.awake ? 1 + pulse / 4 : 1);
    glow(pen, foe, 4 * size, colour, foe.awake ? 0.5 : 0.15);
    disc(pen, foe, size, foe.awake ? colour : `${colour} / 0.45`);
  }
  glow(pen, world.hero, 70 + 25 * pulse, "242 196 109", 0.35 + pulse / 5);
  disc(pen, world.hero, 8, "255 236 190");
  const fade = Math.max(0, 1 - 4 * world.flare.age);
  disc(pen, world.hero, world.flare.radius * (1 - fade / 3), `255 236 190 / ${fade / 3}`);
}
