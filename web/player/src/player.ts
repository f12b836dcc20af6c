import { AttaccaError } from "./error.js";
import { enumOf, Instance, QUANTA, STATES } from "./instance.js";
import type { MusicEvent, MusicInfo, MusicPosition, OpenOptions, Timing } from "./types.js";

const EVENTS: readonly MusicEvent["type"][] = [
  "section",
  "bar",
  "beat",
  "marker",
  "stinger",
  "scheduled",
  "cancelled",
  "missed",
  "stopped",
  "finished",
  "deferred",
  "skipped",
  "reloaded",
];
const UNSET = -1;

/** Plays a pack of stems into buffers of yours. Its calls throw an AttaccaError when they fail. */
export class Player {
  readonly info: MusicInfo;
  readonly #wasm: Instance;
  readonly #handle: number;
  readonly #scratch: number;

  /** `module` is attacca.wasm, compiled; `pack` is the bytes of a .mpack file. */
  constructor(module: WebAssembly.Module, pack: Uint8Array, options: OpenOptions = {}) {
    const { sampleRate = 0, seed = 0 } = options;
    if (!Number.isSafeInteger(seed) || seed < 0) {
      throw new AttaccaError("invalid-argument", "the seed must be a whole number from 0");
    }
    const wasm = new Instance(module);
    this.#wasm = wasm;
    this.#scratch = wasm.allocate(8);
    this.#handle = wasm.opened(
      wasm.calls.web_player_open(wasm.store(pack), pack.length, sampleRate, seed),
    );
    this.info = this.#readInfo();
  }

  #readInfo(): MusicInfo {
    const wasm = this.#wasm;
    const sections = wasm.list((index) =>
      wasm.read(wasm.calls.web_player_section(this.#handle, index), (row) => ({
        id: row.text(),
        name: row.text(),
        kind: row.word(["section", "transition", "stinger"] as const),
        loop: row.number() !== 0,
        bars: row.number(),
      })),
    );
    const layers = wasm.list((index) =>
      wasm.read(wasm.calls.web_player_layer(this.#handle, index), (row) => ({
        id: row.text(),
        name: row.text(),
      })),
    );
    const labels = (length: number, address: number): string[] =>
      Array.from({ length }, (_, at) => wasm.text(wasm.view(address).getUint32(4 * at, true)));
    const parameters = wasm.list((index) =>
      wasm.read(wasm.calls.web_player_parameter(this.#handle, index), (row) => ({
        name: row.text(),
        min: row.number(),
        max: row.number(),
        default: row.number(),
        labels: labels(row.number(), row.number()),
      })),
    );
    return { sections, layers, parameters };
  }

  #timing(timing: Timing = {}): number {
    return this.#wasm.calls.web_timing(
      enumOf(QUANTA, timing.quantum),
      timing.every ?? 0,
      timing.fadeOutBeats ?? UNSET,
      timing.fadeInBeats ?? UNSET,
      enumOf(["linear", "equalPower", "exponential"], timing.fadeCurve),
      enumOf(["start", "sync", "resume"], timing.entry),
      this.#wasm.name(timing.marker),
    );
  }

  #call(call: (...values: number[]) => number, name?: string, ...values: number[]): void {
    this.#wasm.check(call(this.#handle, this.#wasm.name(name), ...values));
  }

  /** Starts a section, by default the music's first. */
  play(section?: string): void {
    this.#call(this.#wasm.calls.atc_player_play, section);
  }

  /** Moves to a section, or to "@previous". */
  goto(section: string, timing?: Timing): void {
    this.#call(this.#wasm.calls.atc_player_goto, section, this.#timing(timing));
  }

  stinger(stinger: string, timing?: Timing): void {
    this.#call(this.#wasm.calls.atc_player_stinger, stinger, this.#timing(timing));
  }

  /** A transition to silence. Tails ring out. */
  stop(timing?: Timing): void {
    this.#wasm.check(this.#wasm.calls.atc_player_stop(this.#handle, this.#timing(timing)));
  }

  /** Cuts everything in 5 ms. */
  stopNow(): void {
    this.#call(this.#wasm.calls.atc_player_stop_now);
  }

  pause(): void {
    this.#call(this.#wasm.calls.atc_player_pause);
  }

  resume(): void {
    this.#call(this.#wasm.calls.atc_player_resume);
  }

  /** Forgets where a section, by default every one, was left. */
  resetResume(section?: string): void {
    this.#call(this.#wasm.calls.atc_player_reset_resume, section);
  }

  /** Makes the calls that follow apply on a frame, until it is called with none. */
  at(frame?: number): void {
    this.#wasm.check(this.#wasm.calls.atc_player_at(this.#handle, BigInt(Math.round(frame ?? -1))));
  }

  /** Drops the calls that still wait for their frames. */
  cancelTimed(): void {
    this.#call(this.#wasm.calls.atc_player_cancel_timed);
  }

  /** Sets a parameter to a number or a label. A continuous one moves at its seek speed. */
  set(parameter: string, value: number | string): void {
    if (typeof value === "string") {
      this.#call(this.#wasm.calls.atc_player_set_label, parameter, this.#wasm.name(value));
    } else {
      this.#call(this.#wasm.calls.atc_player_set, parameter, value);
    }
  }

  /** Skips the seek. */
  setNow(parameter: string, value: number): void {
    this.#call(this.#wasm.calls.atc_player_set_now, parameter, value);
  }

  /** The value that the music has reached. A label's is its index. */
  get(parameter: string): number {
    this.#call(this.#wasm.calls.atc_player_get, parameter, 0, this.#scratch);
    return this.#wasm.view(this.#scratch).getFloat32(0, true);
  }

  setVolume(decibels: number): void {
    this.#wasm.check(this.#wasm.calls.atc_player_set_volume(this.#handle, decibels));
  }

  /** A layer's level, on top of its curves. */
  setLayer(layer: string, decibels: number, timing?: Timing): void {
    this.#call(this.#wasm.calls.atc_player_set_layer, layer, decibels, this.#timing(timing));
  }

  /** The whole playing state, for a save game. Native builds read the same bytes. */
  save(): Uint8Array {
    const wasm = this.#wasm;
    // The first call has no room, and only learns the size.
    wasm.calls.atc_player_save(this.#handle, this.#scratch, 0, this.#scratch);
    const size = wasm.view(this.#scratch).getUint32(0, true);
    const address = wasm.allocate(size);
    const status = wasm.calls.atc_player_save(this.#handle, address, size, this.#scratch);
    const state = wasm.bytes(address, size).slice();
    wasm.calls.free(address);
    wasm.check(status);
    return state;
  }

  restore(state: Uint8Array): void {
    const address = this.#wasm.store(state);
    const status = this.#wasm.calls.atc_player_restore(this.#handle, address, state.length);
    this.#wasm.calls.free(address);
    this.#wasm.check(status);
  }

  /** Fills two arrays of one length. The samples do not depend on that length. */
  render(left: Float32Array, right: Float32Array): void {
    this.#wasm.render(this.#wasm.calls.atc_player_render, this.#handle, left, right);
  }

  /** Takes the oldest event. */
  poll(): MusicEvent | undefined {
    return this.#wasm.read(this.#wasm.calls.web_player_poll(this.#handle), (row) => ({
      type: row.word(EVENTS),
      frame: row.number(),
      at: row.number(),
      name: row.text(),
      bar: row.number(),
      beat: row.number(),
    }));
  }

  /** Of the next frame to be rendered. */
  position(): MusicPosition {
    const wasm = this.#wasm;
    const pending = wasm.read(wasm.calls.web_player_pending(this.#handle), (row) => ({
      section: row.text(),
      at: row.number(),
    }));
    return wasm.read(wasm.calls.web_player_position(this.#handle), (row) => ({
      state: row.word(STATES),
      frame: row.number(),
      section: row.text(),
      pass: row.number(),
      bar: row.number(),
      beat: row.number(),
      beatFraction: row.number(),
      tempo: row.number(),
      numerator: row.number(),
      denominator: row.number(),
      pending,
    })) as MusicPosition;
  }

  /** Takes what has gone wrong without failing a call, such as damaged audio. */
  takeWarnings(): AttaccaError[] {
    return this.#wasm.takeWarnings();
  }
}
