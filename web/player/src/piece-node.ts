// The page's end of a piece that plays in the worklet.
import { AttaccaError } from "./error.js";
import { PROCESSOR_NAME } from "./messages.js";
import type { Loaded, Reply, Report, Request } from "./messages.js";

/** A URL to fetch, or the bytes of a .mpack file. */
export type PackSource = string | URL | ArrayBuffer | Uint8Array;

export interface NodeOptions {
  /** Of every random choice: a whole number from 0. */
  seed?: number;
  /** Where attacca.wasm and processor.js are served, if not beside this module. */
  wasmUrl?: string | URL;
  processorUrl?: string | URL;
}

// Enough to look back over any output latency.
const POSITIONS_KEPT = 64;

async function download(url: string | URL): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) {
    throw new AttaccaError("not-found", `${String(url)} gave HTTP status ${response.status}`);
  }
  return response.arrayBuffer();
}

async function bytesOf(source: PackSource): Promise<Uint8Array> {
  if (typeof source === "string" || source instanceof URL) {
    return new Uint8Array(await download(source));
  }
  return source instanceof Uint8Array ? source : new Uint8Array(source);
}

/** @internal Fetches all that a node needs before it can be made. */
export async function load(
  context: BaseAudioContext,
  source: PackSource,
  options: NodeOptions,
): Promise<Loaded> {
  const [pack, wasm] = await Promise.all([
    bytesOf(source),
    download(options.wasmUrl ?? new URL("./attacca.wasm", import.meta.url)),
    context.audioWorklet.addModule(
      options.processorUrl ?? new URL("./processor.js", import.meta.url),
    ),
  ]);
  return { pack, wasm, seed: options.seed ?? 0 };
}

/** A stereo source. Its calls resolve once the worklet has taken them, in order. */
export abstract class PieceNode<
  Info,
  Event extends { type: string; frame: number },
  Position extends { frame: number },
> extends AudioWorkletNode {
  /** The names in the piece. */
  info!: Info;
  /** Called with what has gone wrong without failing a call, such as damaged audio. */
  onwarning = (warning: AttaccaError): void => console.warn(warning);

  readonly #waiting: ((reply: Reply) => void)[] = [];
  readonly #listeners = new Set<{ type: string; listener: (event: Event) => void }>();
  #positions: Position[] = [];
  #origin: number;
  #closed = false;

  /** @internal */
  protected constructor(context: BaseAudioContext) {
    super(context, PROCESSOR_NAME, { numberOfInputs: 0, outputChannelCount: [2] });
    this.#origin = context.currentTime;
    this.port.onmessage = ({ data }: MessageEvent<Reply | Report<Event, Position>>): void => {
      if ("position" in data) this.#receive(data);
      else this.#waiting.shift()?.(data);
    };
  }

  /** @internal */
  protected async begin(open: "player" | "arrangement", loaded: Loaded): Promise<this> {
    try {
      const opened = await this.#ask<{ info: Info; position: Position }>({ open, ...loaded });
      this.info = opened.info;
      this.#positions.unshift(opened.position);
      return this;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  #ask<Result>(request: Request): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw new AttaccaError("closed", "this node has been closed");
      this.port.postMessage(request);
      this.#waiting.push((reply) => {
        if ("problem" in reply) reject(new AttaccaError(reply.problem.id, reply.problem.message));
        else resolve(reply.result as Result);
      });
    });
  }

  /** @internal */
  protected call<Result = void>(method: string, ...values: unknown[]): Promise<Result> {
    return this.#ask({ method, values });
  }

  #receive(report: Report<Event, Position>): void {
    this.#origin = report.origin;
    this.#positions = [...this.#positions.slice(1 - POSITIONS_KEPT), report.position];
    for (const { id, message } of report.warnings) this.onwarning(new AttaccaError(id, message));
    for (const event of report.events) {
      for (const { type, listener } of this.#listeners) if (type === event.type) listener(event);
    }
  }

  /** Listens for one type of event, which comes ahead of the ear. Returns what stops listening. */
  on(type: Event["type"], listener: (event: Event) => void): () => void {
    const entry = { type, listener };
    this.#listeners.add(entry);
    return () => void this.#listeners.delete(entry);
  }

  /** The context's time at one of this piece's frames. */
  timeOf(frame: number): number {
    return this.#origin + frame / this.context.sampleRate;
  }

  /** @internal The last position at or before what is being heard, and the seconds since. */
  protected heard(): [Position, number] {
    const stamp = this.context instanceof AudioContext ? this.context.getOutputTimestamp() : {};
    const { contextTime = this.context.currentTime, performanceTime = 0 } = stamp;
    const running = this.context.state === "running" && performanceTime > 0;
    const now = contextTime + (running ? (performance.now() - performanceTime) / 1000 : 0);
    const past = this.#positions.findLast(({ frame }) => this.timeOf(frame) <= now);
    const position = (past ?? this.#positions[0]) as Position;
    return [position, Math.max(0, now - this.timeOf(position.frame))];
  }

  /** Silences the node at once, and frees its memory. */
  close(): void {
    this.#ask({ close: true }).catch(() => undefined);
    this.#closed = true;
    this.disconnect();
  }
}
