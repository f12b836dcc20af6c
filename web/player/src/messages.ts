// What a node and its processor say to each other.

export const PROCESSOR_NAME = "attacca";

export interface Problem {
  id: string;
  message: string;
}

export interface Loaded {
  wasm: ArrayBuffer;
  pack: Uint8Array;
  seed: number;
}

/** The first request opens the piece, and the others call its methods. */
export type Request =
  | ({ open: "player" | "arrangement" } & Loaded)
  | { method: string; values: unknown[] }
  | { close: true };

/** Every request gets one, in order. */
export type Reply = { result: unknown } | { problem: Problem };

export interface Report<Event, Position> {
  /** The context's time at frame 0 of the piece. */
  origin: number;
  position: Position;
  events: Event[];
  warnings: Problem[];
}
