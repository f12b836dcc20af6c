import { load, PieceNode } from "./piece-node.js";
import type { NodeOptions, PackSource } from "./piece-node.js";
import type { ArrangementEvent, ArrangementInfo, ArrangementPosition, Change } from "./types.js";

/** Synthesizes a packed arrangement. A call that fails rejects with an AttaccaError. */
export class ArrangementNode extends PieceNode<
  ArrangementInfo,
  ArrangementEvent,
  ArrangementPosition
> {
  static async open(
    context: BaseAudioContext,
    pack: PackSource,
    options: NodeOptions = {},
  ): Promise<ArrangementNode> {
    const loaded = await load(context, pack, options);
    return new ArrangementNode(context).begin("arrangement", loaded);
  }

  /** What is being heard now, for visual sync. */
  get position(): ArrangementPosition {
    const [position, seconds] = this.heard();
    if (position.state !== "playing") return position;
    return { ...position, quarter: position.quarter + (seconds * position.tempo) / 60 };
  }

  /** Starts, or goes on from a pause. */
  play(): Promise<void> {
    return this.call("play");
  }

  /** Ends the held notes, which ring out. */
  pause(): Promise<void> {
    return this.call("pause");
  }

  /** Ends the held notes, and returns to the start. */
  stop(): Promise<void> {
    return this.call("stop");
  }

  /** Also cuts the tails, in 5 ms. */
  stopNow(): Promise<void> {
    return this.call("stopNow");
  }

  /** Makes the calls that follow apply on one of this piece's frames, until called with none. */
  at(frame?: number): Promise<void> {
    return this.call("at", frame);
  }

  switchSection(section: string, change?: Change): Promise<void> {
    return this.call("switchSection", section, change);
  }

  setLayer(layer: string, enabled: boolean, change?: Change): Promise<void> {
    return this.call("setLayer", layer, enabled, change);
  }

  /** From 0 to 1. */
  setLayerGain(layer: string, gain: number, change?: Change): Promise<void> {
    return this.call("setLayerGain", layer, gain, change);
  }

  /** 1 to 1,000 quarter notes per minute, from now on. */
  setTempo(bpm: number): Promise<void> {
    return this.call("setTempo", bpm);
  }

  /** The step is in quarter notes, and a ratio of 0.5 is straight. */
  setSwing(step: number, ratio: number): Promise<void> {
    return this.call("setSwing", step, ratio);
  }
}
