import type { AttaccaError } from "./error.js";
import { enumOf, Instance, QUANTA, STATES } from "./instance.js";
import type {
  ArrangementEvent,
  ArrangementInfo,
  ArrangementPosition,
  Change,
  OpenOptions,
} from "./types.js";

const EVENTS: readonly ArrangementEvent["type"][] = [
  "scheduled",
  "applied",
  "cancelled",
  "section",
  "bar",
  "beat",
  "paused",
  "stopped",
  "finished",
];

/** Synthesizes a packed arrangement into buffers of yours. Its calls throw when they fail. */
export class Arrangement {
  readonly info: ArrangementInfo;
  readonly #wasm: Instance;
  readonly #handle: number;

  /** `module` is attacca.wasm, compiled; `pack` is the bytes of a .mpack file. */
  constructor(module: WebAssembly.Module, pack: Uint8Array, options: OpenOptions = {}) {
    const wasm = new Instance(module);
    const project = wasm.opened(wasm.calls.web_project_open(wasm.store(pack), pack.length));
    const names = (call: (project: number, index: number) => number): string[] =>
      wasm.list((index) => call(project, index) || undefined).map((name) => wasm.text(name));
    this.#wasm = wasm;
    this.#handle = wasm.opened(wasm.calls.web_arrangement_create(project, options.sampleRate ?? 0));
    this.info = {
      sections: names(wasm.calls.web_project_section),
      layers: names(wasm.calls.web_project_layer),
    };
  }

  #change(change: Change = {}): number {
    return this.#wasm.calls.web_change(
      enumOf(QUANTA, change.quantum),
      change.quarters ?? 0,
      change.fadeSeconds ?? 0,
      Number(change.preserveNotes ?? false),
      Number(change.remember ?? false),
    );
  }

  #call(call: (...values: number[]) => number, ...values: number[]): void {
    this.#wasm.check(call(this.#handle, ...values));
  }

  /** Starts, or goes on from a pause. */
  play(): void {
    this.#call(this.#wasm.calls.atc_arrangement_play);
  }

  /** Ends the held notes, which ring out. */
  pause(): void {
    this.#call(this.#wasm.calls.atc_arrangement_pause);
  }

  /** Ends the held notes, and returns to the start. */
  stop(): void {
    this.#call(this.#wasm.calls.atc_arrangement_stop);
  }

  /** Also cuts the tails, in 5 ms. */
  stopNow(): void {
    this.#call(this.#wasm.calls.atc_arrangement_stop_now);
  }

  /** Makes the calls that follow apply on a frame, until it is called with none. */
  at(frame?: number): void {
    const { atc_arrangement_at: call } = this.#wasm.calls;
    this.#wasm.check(call(this.#handle, BigInt(Math.round(frame ?? -1))));
  }

  switchSection(section: string, change?: Change): void {
    const { atc_arrangement_switch_section: call } = this.#wasm.calls;
    this.#call(call, this.#wasm.name(section), this.#change(change));
  }

  setLayer(layer: string, enabled: boolean, change?: Change): void {
    const { atc_arrangement_set_layer: call } = this.#wasm.calls;
    this.#call(call, this.#wasm.name(layer), Number(enabled), this.#change(change));
  }

  /** From 0 to 1. */
  setLayerGain(layer: string, gain: number, change?: Change): void {
    const { atc_arrangement_set_layer_gain: call } = this.#wasm.calls;
    this.#call(call, this.#wasm.name(layer), gain, this.#change(change));
  }

  /** 1 to 1,000 quarter notes per minute, from now on. */
  setTempo(bpm: number): void {
    this.#call(this.#wasm.calls.atc_arrangement_set_tempo, bpm);
  }

  /** The step is in quarter notes, and a ratio of 0.5 is straight. */
  setSwing(step: number, ratio: number): void {
    this.#call(this.#wasm.calls.atc_arrangement_set_swing, step, ratio);
  }

  /** Fills two arrays of one length. The samples do not depend on that length. */
  render(left: Float32Array, right: Float32Array): void {
    this.#wasm.render(this.#wasm.calls.atc_arrangement_render, this.#handle, left, right);
  }

  /** Takes the oldest event. */
  poll(): ArrangementEvent | undefined {
    return this.#wasm.read(this.#wasm.calls.web_arrangement_poll(this.#handle), (row) => ({
      type: row.word(EVENTS),
      frame: row.number(),
      at: row.number(),
      name: row.text(),
      bar: row.number(),
      beat: row.number(),
      quarter: row.number(),
    }));
  }

  /** Of the next frame to be rendered. */
  position(): ArrangementPosition {
    const playing = (mask: number): string[] =>
      this.info.layers.filter((_, at) => (mask >> at) & 1);
    return this.#wasm.read(this.#wasm.calls.web_arrangement_state(this.#handle), (row) => ({
      state: row.word(STATES),
      frame: row.number(),
      section: this.info.sections[row.number()] ?? "",
      layers: playing(row.number()),
      bar: row.number(),
      beat: row.number(),
      quarter: row.number(),
      tempo: row.number(),
    })) as ArrangementPosition;
  }

  /** Takes what has gone wrong without failing a call. */
  takeWarnings(): AttaccaError[] {
    return this.#wasm.takeWarnings();
  }
}
