export { ArrangementNode } from "./arrangement-node.js";
export { AttaccaError } from "./error.js";
export { MusicNode } from "./music-node.js";
export type { NodeOptions, PackSource } from "./piece-node.js";
export type * from "./types.js";
