// Runs in the AudioWorklet, and holds one piece of music.
import { Arrangement, AttaccaError, Player } from "./engine.js";
import { PROCESSOR_NAME } from "./messages.js";
import type { Problem, Reply, Report, Request } from "./messages.js";

declare const sampleRate: number;
declare const currentFrame: number;
declare const AudioWorkletProcessor: new () => { readonly port: MessagePort };
declare function registerProcessor(name: string, processor: new () => object): void;

const REPORT_SECONDS = 0.02;

function problemOf(error: unknown): Problem {
  return error instanceof AttaccaError
    ? { id: error.id, message: error.message }
    : { id: "invalid-argument", message: String(error) };
}

class Processor extends AudioWorkletProcessor {
  #piece: Player | Arrangement | undefined;
  #closed = false;
  #reportedAt = -Infinity;

  constructor() {
    super();
    this.port.onmessage = ({ data }: MessageEvent<Request>): void => {
      let reply: Reply;
      try {
        reply = { result: this.#answer(data) };
      } catch (error) {
        reply = { problem: problemOf(error) };
      }
      this.port.postMessage(reply);
    };
  }

  #answer(request: Request): unknown {
    if ("open" in request) {
      const kind = request.open === "player" ? Player : Arrangement;
      const module = new WebAssembly.Module(request.wasm);
      this.#piece = new kind(module, request.pack, { sampleRate, seed: request.seed });
      return { info: this.#piece.info, position: this.#piece.position() };
    }
    if ("close" in request) {
      this.#piece = undefined;
      this.#closed = true;
      return undefined;
    }
    const methods = this.#piece as unknown as Record<string, (...values: unknown[]) => unknown>;
    return methods[request.method]?.(...request.values);
  }

  #report(piece: Player | Arrangement, nextFrame: number): void {
    const events = [];
    for (let event = piece.poll(); event !== undefined; event = piece.poll()) events.push(event);
    if (events.length === 0 && nextFrame - this.#reportedAt < REPORT_SECONDS * sampleRate) return;
    this.#reportedAt = nextFrame;
    const position = piece.position();
    const origin = (nextFrame - position.frame) / sampleRate;
    const warnings = piece.takeWarnings().map(problemOf);
    const report: Report<unknown, unknown> = { origin, position, events, warnings };
    this.port.postMessage(report);
  }

  process(_inputs: unknown, outputs: Float32Array[][]): boolean {
    const [left, right] = outputs[0] ?? [];
    if (this.#piece && left && right) {
      this.#piece.render(left, right);
      this.#report(this.#piece, currentFrame + left.length);
    }
    return !this.#closed;
  }
}

registerProcessor(PROCESSOR_NAME, Processor);
