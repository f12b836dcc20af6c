// One instance of the module, and the passing of values in and out of it. Each piece of music has
// its own, so dropping a piece frees all of its memory.
import { AttaccaError } from "./error.js";
import type { Exports } from "./exports.js";

const ERROR_SEVERITY = 1;
const BAD_DESCRIPTOR = 8;
const RENDER_FRAMES = 1024;
const STATUS_IDS = [
  "ok",
  "invalid-argument",
  "out-of-memory",
  "not-found",
  "io-error",
  "invalid-data",
  "unsupported",
  "limit-exceeded",
  "unknown-name",
  "queue-full",
  "buffer-too-small",
  "wrong-music",
];

// A worklet has no TextEncoder or TextDecoder, but it has the URI functions, which speak UTF-8.
function encode(text: string): number[] {
  const pieces = encodeURIComponent(text).match(/%..|./g) ?? [];
  return pieces.map((at) => (at.length > 1 ? parseInt(at.slice(1), 16) : at.charCodeAt(0)));
}

function decode(bytes: Uint8Array): string {
  const escaped = Array.from(bytes, (byte) => `%${byte.toString(16).padStart(2, "0")}`);
  return decodeURIComponent(escaped.join(""));
}

/** The index of a word among a C enum's, where 0 is the default. */
export function enumOf(words: readonly string[], word: string | undefined): number {
  if (word !== undefined && !words.includes(word)) {
    throw new AttaccaError("invalid-argument", `"${word}" is not one of ${words.join(", ")}`);
  }
  return word === undefined ? 0 : words.indexOf(word) + 1;
}

export const QUANTA = ["immediate", "beat", "bar", "bars", "sectionEnd", "exitMarker"] as const;
export const STATES = ["stopped", "playing", "paused", "ending"] as const;

/** The fields of a row, in order. */
export interface Row {
  number(): number;
  text(): string;
  word<Word>(words: readonly Word[]): Word;
}

export class Instance {
  readonly calls: Exports;
  readonly #strings = new Map<string, number>();
  readonly #block: number;
  #samples = new Float32Array(0);
  #problem: AttaccaError | undefined;
  #warnings: AttaccaError[] = [];

  constructor(module: WebAssembly.Module) {
    const web_report = (severity: number, id: number, message: number, remedy: number): void => {
      const words = [this.text(message), this.text(remedy)].filter((part) => part !== "");
      this.#problem = new AttaccaError(this.text(id), words.join("; "));
      if (severity !== ERROR_SEVERITY) this.#warnings.push(this.#problem);
    };
    // The C library's system calls, none of which playing from memory needs.
    const system = new Proxy({}, { get: () => () => BAD_DESCRIPTOR });
    const imports = { env: { web_report }, wasi_snapshot_preview1: system };
    this.calls = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
    this.calls._initialize();
    this.#block = this.allocate(RENDER_FRAMES * 8);
  }

  allocate(size: number): number {
    const address = this.calls.malloc(size) >>> 0;
    if (address === 0) throw new AttaccaError("out-of-memory", "out of memory");
    return address;
  }

  bytes(address: number, size: number): Uint8Array {
    return new Uint8Array(this.calls.memory.buffer, address, size);
  }

  view(address: number): DataView {
    return new DataView(this.calls.memory.buffer, address >>> 0);
  }

  store(bytes: ArrayLike<number>): number {
    const address = this.allocate(bytes.length + 1);
    this.bytes(address, bytes.length).set(bytes);
    this.view(address).setUint8(bytes.length, 0);
    return address;
  }

  /** A name as a C string, kept for the next call, since a game repeats a few names for ever. */
  name(text: string | undefined): number {
    if (text === undefined) return 0;
    const address = this.#strings.get(text) ?? this.store(encode(text));
    this.#strings.set(text, address);
    return address;
  }

  text(address: number): string {
    const rest = new Uint8Array(this.calls.memory.buffer, address >>> 0);
    return decode(rest.subarray(0, rest.indexOf(0)));
  }

  read<Result>(address: number, take: (row: Row) => Result): Result | undefined {
    if (address === 0) return undefined;
    const view = this.view(address);
    let at = 0;
    const number = (): number => view.getFloat64(8 * at++, true);
    return take({
      number,
      text: () => this.text(number()),
      word: <Word>(words: readonly Word[]) => words[number()] as Word,
    });
  }

  /** Collects `item(0)`, `item(1)` and so on, until there is none. */
  list<Item>(item: (index: number) => Item | undefined): Item[] {
    const items: Item[] = [];
    for (let next = item(0); next !== undefined; next = item(items.length)) items.push(next);
    return items;
  }

  /** Throws unless a call succeeded, with its diagnostic if it gave one. */
  check(status: number): void {
    const problem = this.#problem;
    this.#problem = undefined;
    if (status === 0) return;
    this.#warnings = this.#warnings.filter((warning) => warning !== problem);
    const phrase = this.text(this.calls.atc_status_text(status));
    throw problem ?? new AttaccaError(STATUS_IDS[status] ?? "failed", phrase);
  }

  opened(handle: number): number {
    this.check(handle === 0 ? 1 : 0);
    return handle;
  }

  takeWarnings(): AttaccaError[] {
    return this.#warnings.splice(0);
  }

  render(call: Exports["free"], handle: number, left: Float32Array, right: Float32Array): void {
    // Growing the memory empties the views on it.
    if (this.#samples.length === 0) {
      this.#samples = new Float32Array(this.calls.memory.buffer, this.#block, RENDER_FRAMES * 2);
    }
    const samples = this.#samples;
    for (let done = 0; done < left.length; done += RENDER_FRAMES) {
      const frames = Math.min(RENDER_FRAMES, left.length - done);
      call(handle, this.#block, frames);
      for (let frame = 0; frame < frames; frame++) {
        left[done + frame] = samples[2 * frame] ?? 0;
        right[done + frame] = samples[2 * frame + 1] ?? 0;
      }
    }
  }
}
