// The values that go in and out of the API. Frames count from the creation of the piece.

export type Quantum = "immediate" | "beat" | "bar" | "bars" | "sectionEnd" | "exitMarker";

/** "ending" is the last fade and tails after a stop or an authored end. */
export type PlayState = "stopped" | "playing" | "paused" | "ending";

/** Settings for one call. Whatever is left out comes from the music. */
export interface Timing {
  quantum?: Quantum;
  /** For the quantum "bars". */
  every?: number;
  fadeOutBeats?: number;
  fadeInBeats?: number;
  fadeCurve?: "linear" | "equalPower" | "exponential";
  entry?: "start" | "sync" | "resume";
  /** Enters at this marker. */
  marker?: string;
}

export interface MusicInfo {
  sections: {
    id: string;
    name: string;
    kind: "section" | "transition" | "stinger";
    loop: boolean;
    bars: number;
  }[];
  layers: { id: string; name: string }[];
  parameters: { name: string; min: number; max: number; default: number; labels: string[] }[];
}

export interface MusicEvent {
  type:
    | "section"
    | "bar"
    | "beat"
    | "marker"
    | "stinger"
    | "scheduled"
    | "cancelled"
    | "missed"
    | "stopped"
    | "finished"
    | "deferred"
    | "skipped"
    | "reloaded";
  frame: number;
  /** Of "scheduled": the frame of the boundary. */
  at: number;
  /** The section's id or the marker's name. */
  name: string;
  /** From 1 within the section, like the beat. */
  bar: number;
  beat: number;
}

export interface MusicPosition {
  state: PlayState;
  frame: number;
  /** Its id; empty when none plays. */
  section: string;
  /** From 1, like the bar and the beat. */
  pass: number;
  bar: number;
  beat: number;
  /** 0 to 1. */
  beatFraction: number;
  /** Quarter notes per minute. */
  tempo: number;
  numerator: number;
  denominator: number;
  /** The section is empty for a stop, and `at` is -1 until the boundary is known. */
  pending: { section: string; at: number } | undefined;
}

/** When an arrangement's change lands, and how. By default on the next bar line, with no fade. */
export interface Change {
  quantum?: "immediate" | "beat" | "bar";
  /** Instead, a multiple of this many quarter notes. */
  quarters?: number;
  fadeSeconds?: number;
  /** The notes of a layer that leaves last their own length. */
  preserveNotes?: boolean;
  /** For setLayer: it holds whenever this section plays again. */
  remember?: boolean;
}

export interface ArrangementInfo {
  sections: string[];
  layers: string[];
}

export interface ArrangementEvent {
  type:
    | "scheduled"
    | "applied"
    | "cancelled"
    | "section"
    | "bar"
    | "beat"
    | "paused"
    | "stopped"
    | "finished";
  frame: number;
  /** The frame of `quarter`. */
  at: number;
  /** The section's or the layer's. */
  name: string;
  bar: number;
  beat: number;
  /** Of a change, its boundary; otherwise the position. */
  quarter: number;
}

export interface ArrangementPosition {
  state: PlayState;
  frame: number;
  section: string;
  /** Those that play. */
  layers: string[];
  bar: number;
  beat: number;
  quarter: number;
  tempo: number;
}

export interface OpenOptions {
  /** Of the output; by default the music's own. */
  sampleRate?: number;
  /** Of every random choice: a whole number from 0. */
  seed?: number;
}
