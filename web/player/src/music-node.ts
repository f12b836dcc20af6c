import { load, PieceNode } from "./piece-node.js";
import type { NodeOptions, PackSource } from "./piece-node.js";
import type { MusicEvent, MusicInfo, MusicPosition, Timing } from "./types.js";

/** Plays a pack of stems. A call that fails rejects with an AttaccaError. */
export class MusicNode extends PieceNode<MusicInfo, MusicEvent, MusicPosition> {
  static async open(
    context: BaseAudioContext,
    pack: PackSource,
    options: NodeOptions = {},
  ): Promise<MusicNode> {
    const loaded = await load(context, pack, options);
    return new MusicNode(context).begin("player", loaded);
  }

  /** What is being heard now, for visual sync. */
  get position(): MusicPosition {
    const [position, seconds] = this.heard();
    if (position.state !== "playing") return position;
    const beats = (seconds * position.tempo * position.denominator) / 240;
    return { ...position, beatFraction: Math.min(position.beatFraction + beats, 1) };
  }

  /** Starts a section, by default the music's first. */
  play(section?: string): Promise<void> {
    return this.call("play", section);
  }

  /** Moves to a section, or to "@previous". */
  goto(section: string, timing?: Timing): Promise<void> {
    return this.call("goto", section, timing);
  }

  stinger(stinger: string, timing?: Timing): Promise<void> {
    return this.call("stinger", stinger, timing);
  }

  /** A transition to silence. Tails ring out. */
  stop(timing?: Timing): Promise<void> {
    return this.call("stop", timing);
  }

  /** Cuts everything in 5 ms. */
  stopNow(): Promise<void> {
    return this.call("stopNow");
  }

  pause(): Promise<void> {
    return this.call("pause");
  }

  resume(): Promise<void> {
    return this.call("resume");
  }

  /** Forgets where a section, by default every one, was left. */
  resetResume(section?: string): Promise<void> {
    return this.call("resetResume", section);
  }

  /** Makes the calls that follow apply on one of this piece's frames, until called with none. */
  at(frame?: number): Promise<void> {
    return this.call("at", frame);
  }

  /** Drops the calls that still wait for their frames. */
  cancelTimed(): Promise<void> {
    return this.call("cancelTimed");
  }

  /** Sets a parameter to a number or a label. A continuous one moves at its seek speed. */
  set(parameter: string, value: number | string): Promise<void> {
    return this.call("set", parameter, value);
  }

  /** Skips the seek. */
  setNow(parameter: string, value: number): Promise<void> {
    return this.call("setNow", parameter, value);
  }

  /** The value that the music has reached. A label's is its index. */
  get(parameter: string): Promise<number> {
    return this.call("get", parameter);
  }

  setVolume(decibels: number): Promise<void> {
    return this.call("setVolume", decibels);
  }

  /** A layer's level, on top of its curves. */
  setLayer(layer: string, decibels: number, timing?: Timing): Promise<void> {
    return this.call("setLayer", layer, decibels, timing);
  }

  /** The whole playing state, for a save game. */
  save(): Promise<Uint8Array> {
    return this.call("save");
  }

  restore(state: Uint8Array): Promise<void> {
    return this.call("restore", state);
  }
}
