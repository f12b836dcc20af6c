// The parts of the files that the page shows, as they are written: defaults may be left out.
import type { Fields, Quantum } from "../protocol";

export type Signature = [number, number];
export type TempoPoint = { beat?: number; bpm: number; curve?: string; endBpm?: number };
export type MeterPoint = { bar?: number; timeSignature?: Signature };

export type Timing = {
  tempo?: number;
  timeSignature?: Signature;
  tempoMap?: TempoPoint[];
  meterMap?: MeterPoint[];
};

export type Note = { pitch: number; start: number; length: number; velocity: number };

export type Clip = {
  start?: number;
  length: number;
  name?: string;
  notes?: (Partial<Note> | null)[];
  file?: string;
  offset?: number;
  gainDb?: number;
};

/** An instrument or an insert. */
export type Device = {
  builtin?: string;
  params?: string | Record<string, number | boolean>;
  preset?: string;
  voice?: string | Fields;
  file?: string;
  bank?: number;
  program?: number;
  plugin?: { name?: string; classId?: string };
  state?: string;
  bypass?: boolean;
  sideChain?: string;
};

export type Channel = { volumeDb?: number; inserts?: Device[] };

export type Track = Channel & {
  id?: string;
  name?: string;
  kind?: "instrument" | "audio";
  color?: string;
  pan?: number;
  mute?: boolean;
  solo?: boolean;
  instrument?: Device;
  clips?: Clip[];
  layer?: string;
};

export type Body = string | { path: string; entryFrames?: number };
export type Stem =
  null | string | { path?: string; entryFrames?: number; body?: Body; tail?: Body; takes?: Stem[] };

export type Choice = string | { to: string };
export type SectionKind = "section" | "transition" | "stinger";

export type Section = Timing & {
  id: string;
  name?: string;
  kind?: SectionKind;
  color?: string;
  loop?: boolean;
  loopCount?: number;
  then?: string | { sequence?: Choice[]; shuffle?: Choice[]; random?: Choice[] };
  pickupBeats?: number;
  loopPickup?: boolean;
  minDwellBeats?: number;
  quantize?: Quantum;
  every?: number;
  duckDb?: number;
  cooldownSeconds?: number;
  // In a song:
  start?: number;
  end?: number;
  // In a manifest:
  bars?: number;
  lengthFrames?: number;
  stems?: Record<string, Stem>;
  markers?: Marker[];
};

export type Marker = {
  name?: string;
  exit?: boolean;
  tail?: boolean;
  tick?: number;
  beat?: number;
  frame?: number;
};

export type Layer = {
  id: string;
  name?: string;
  color?: string;
  filter?: "none" | "lowpass" | "highpass";
  quantize?: Quantum;
  every?: number;
  fadeBeats?: number;
};

export type Parameter = {
  name: string;
  kind?: "continuous" | "discrete" | "labeled";
  min?: number;
  max?: number;
  default?: number | string;
  seekSpeed?: number;
  labels?: string[];
};

export type CurvePoint = [number, number];

export type Curve = {
  layer: string;
  parameter: string;
  target?: "volume" | "cutoff";
  shape?: "linear" | "smooth";
  points?: CurvePoint[];
};

export type Operator = "==" | "!=" | "<" | "<=" | ">" | ">=";
export type Comparison = { parameter: string; op?: Operator; value: number | string };
export type Condition = { all?: Comparison[]; any?: Comparison[] };

export type Rule = {
  from?: string | string[];
  except?: string | string[];
  to: string;
  when?: Condition;
  quantize?: Quantum;
  every?: number;
  entry?: string | { marker: string };
  fadeOutBeats?: number;
  fadeInBeats?: number;
  fadeCurve?: string;
  segment?: string;
  stinger?: string;
  minDwellBeats?: number;
};

/** A song's adaptive block, or a whole manifest. */
export type Adaptive = Timing & {
  start?: string;
  tailSeconds?: number;
  sections?: Section[];
  markers?: Marker[];
  layers?: Layer[];
  parameters?: Parameter[];
  curves?: Curve[];
  transitions?: Rule[];
};

export type Song = Timing & {
  ppq?: number;
  swing?: number | { ratio?: number; unit?: number };
  loop?: { enabled?: boolean; start?: number; end?: number };
  render?: { sampleRate?: number; quality?: number };
  master?: Channel;
  tracks?: Track[];
  adaptive?: Adaptive;
};

export type ProjectLayer = {
  name: string;
  length: number;
  gain?: number;
  events: { type: string; beat: number; note?: number; duration?: number }[];
};

export type Project = {
  layers: ProjectLayer[];
  sections: { name: string; layers: string[] }[];
  initialSection: string;
  tempoMap?: TempoPoint[];
};
