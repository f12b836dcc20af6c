// Attacca without Web Audio: for Node, a worker, or an AudioWorklet of your own.
export { Arrangement } from "./arrangement.js";
export { AttaccaError } from "./error.js";
export { Player } from "./player.js";
export type * from "./types.js";
