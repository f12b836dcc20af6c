// The game. It knows nothing of the music.

export interface Point {
  x: number;
  y: number;
}

export interface Foe extends Point {
  boss: boolean;
  health: number;
  awake: boolean;
}

export interface World {
  hero: Point;
  foes: Foe[];
  flare: { radius: number; age: number };
}

export const WIDTH = 960;
export const HEIGHT = 480;
export const HOME = { x: 905, y: 110 };

const HERO_SPEED = 95;
const FLARE_REST_SECONDS = 0.3;

export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

export function createWorld(): World {
  const wisp = (x: number, y: number): Foe => ({ x, y, boss: false, health: 3, awake: false });
  const boss = { x: 740, y: 290, boss: true, health: 16, awake: false };
  return {
    hero: { x: 50, y: 380 },
    foes: [wisp(360, 330), wisp(400, 260), wisp(430, 370), wisp(470, 190), boss],
    flare: { radius: 0, age: Infinity },
  };
}

function approach(mover: Point, goal: Point, step: number, keep: number): void {
  const away = distance(mover, goal);
  const share = away === 0 ? 0 : Math.min(step, away - keep) / away;
  mover.x = Math.min(Math.max(mover.x + (goal.x - mover.x) * share, 10), WIDTH - 10);
  mover.y = Math.min(Math.max(mover.y + (goal.y - mover.y) * share, 10), HEIGHT - 10);
}

export function advance(world: World, goal: Point, seconds: number): void {
  approach(world.hero, goal, HERO_SPEED * seconds, 0);
  world.flare.age += seconds;
  for (const foe of world.foes) {
    foe.awake = distance(foe, world.hero) < (foe.awake ? 260 : 140);
    if (foe.awake) approach(foe, world.hero, (foe.boss ? 40 : 60) * seconds, foe.boss ? 60 : 35);
  }
}

export function flare(world: World, onTheBeat: boolean): void {
  if (world.flare.age < FLARE_REST_SECONDS) return;
  world.flare = { radius: onTheBeat ? 120 : 65, age: 0 };
  for (const foe of world.foes) {
    if (distance(foe, world.hero) > world.flare.radius) continue;
    foe.health -= onTheBeat ? 2 : 1;
    approach(foe, world.hero, -45, 0);
  }
  world.foes = world.foes.filter((foe) => foe.health > 0);
}

export function areaOf(world: World): "Road" | "Ambush" | "Lair" | "Home" {
  const hunting = world.foes.filter((foe) => foe.awake);
  if (distance(world.hero, HOME) < 45) return "Home";
  if (hunting.length === 0) return "Road";
  return hunting.some((foe) => foe.boss) ? "Lair" : "Ambush";
}

/** From 0, far from every foe, to 1. */
export function dangerOf(world: World): number {
  const nearest = Math.min(...world.foes.map((foe) => distance(foe, world.hero)));
  return Math.min(Math.max(1.2 - nearest / 300, 0), 1);
}
