// What the page and `attacca edit` say to each other. docs/editor-api.md is the reference.
//
// The page is at /?token=TOKEN. A route is POST /api/NAME with a JSON body and the header
// "Authorization: Bearer TOKEN"; the two streams are GET, with ?token=TOKEN. A refusal has a status
// other than 200, and a Failure as its body. Fields, words and events may be added in any release:
// ignore those you do not know.
//
// The server serves "/" from index.html, and every other file of the bundle by its name. Its
// content security policy allows scripts and styles from the bundle alone, and data: images.

export const PROTOCOL = 1;

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Fields = Record<string, Json>;
type Nothing = Record<string, never>;

// ---- The document

export type DocumentKind = "song" | "manifest" | "arrangement";

export interface DocumentInfo {
  kind: DocumentKind;
  path: string;
  revision: number; // rises with each change
  sourcesRevision: number; // rises when stems, clips or banks have been written again
  dirty: boolean;
  readOnly: boolean;
  undo: string | null; // what it would do, such as "Move notes"
  redo: string | null;
  changedOutside: boolean; // offer `revert`, or `save` with overwrite
  recoverable: boolean; // an earlier run left unsaved work: offer `recover`
  bake: { path: string; time: number; outOfDate: boolean } | null; // songs; seconds since 1970
}

// The content is the file's JSON, with defaults left out as they are there. A manifest comes as
// {"adaptive": MANIFEST}, so that the pointers of parameters, layers, curves, transitions and
// sections are those of a song.
export type Content = Fields;

export type Pointer = string; // such as "/tracks/0/clips/1"; "" is the root

// RFC 6902.
export type PatchOperation =
  | { op: "add" | "replace"; path: Pointer; value: Json }
  | { op: "remove"; path: Pointer }
  | { op: "move"; from: Pointer; path: Pointer };

// These work on every kind of document. Missing lists and objects are made and ids are given.
// Renaming or removing a section, layer, parameter or label puts what refers to it right.
export type ItemAction =
  | { action: "add"; at: Pointer; value?: Json; values?: Json[]; index?: number } // at a list
  | { action: "duplicate"; at: Pointer; fields?: Fields }
  | { action: "update"; at: Pointer; fields: Fields } // null removes a field
  | { action: "remove"; at: Pointer; indexes?: number[] } // with indexes, at a list
  | { action: "reorder"; at: Pointer; to: number }
  | { action: "movePoint"; at: Pointer; x?: number; y?: number }; // stays between its neighbours

// `at` is a clip. Without `notes`, an action takes all of them.
export type ClipAction = { at: Pointer } & (
  | { action: "moveNotes"; notes?: number[]; ticks?: number; semitones?: number } // by so much
  | { action: "resizeNotes"; notes?: number[]; ticks?: number; length?: number }
  | { action: "setVelocity"; notes?: number[]; velocity?: number; by?: number }
  | { action: "quantizeNotes"; notes?: number[]; grid: number; strength?: number; ends?: boolean }
  | { action: "moveClip"; start?: number; track?: number }
  | { action: "trimClip"; start?: number; end?: number }
  | { action: "splitClip"; tick: number }
);

export type Action = ItemAction | ClipAction;

export type Edit = (Action | { action: "batch"; actions: Action[] }) & {
  label?: string; // for the undo menu; at most 63 bytes
  gesture?: number; // edits that follow each other with one number above 0 are one undo step
  revision?: number; // refused with "stale-revision" unless the document is at it
};

export interface Problem {
  severity: "error" | "warning";
  id: string;
  message: string;
  remedy: string;
  place: string; // such as "adaptive.sections[2].bars" or, in a manifest, "sections[2]"; or ""
}

export interface Failure {
  error: Problem;
  problems: Problem[]; // all that was reported, the error among them
}

// What the music's files and defaults come to, for a manifest's grid. Indexes are the manifest's.
export interface Layout {
  sampleRate: number;
  layers: string[]; // ids
  sections: {
    id: string;
    tempo: number;
    timeSignature: [number, number];
    bars: number;
    lengthFrames: number;
    pickupFrames: number;
  }[];
}

// ---- Sound

export type Quantum = "immediate" | "beat" | "bar" | "bars" | "sectionEnd" | "exitMarker";

// "live" is the document as it is, "baked" a song's last bake, and a number a game's player.
export type Target = "live" | "baked" | number;

// Sections, stingers, layers and tracks go by id, and parameters by name.
export type Command =
  | { command: "target"; target: Target } // where the other commands go, and what `now` shows
  | { command: "play"; section?: string } // adaptively
  | { command: "playTimeline"; tick?: number } // a song, live, with its loop region
  | { command: "seek"; tick: number }
  | { command: "stop" | "pause" | "resume" }
  | { command: "set"; parameter: string; value: number | string } // not stored in the document
  | { command: "reset" } // every parameter to its default
  | { command: "goto"; section: string; quantize?: Quantum }
  | { command: "stinger"; stinger: string }
  | { command: "layer"; layer: string; on?: boolean; gain?: number } // linear, 0 to 1
  | { command: "tempo"; bpm: number } // an arrangement
  | { command: "seam"; rule: number; from?: string } // hear a rule from two bars before it lands
  | { command: "seam"; from: string } // or a section's own end: its loop, or its `then`
  | { command: "click"; on: boolean }
  | { command: "note"; track: string; pitch: number; velocity: number } // velocity 0 ends it
  | { command: "input"; track: string; port: string | null } // a MIDI port plays this track
  | { command: "record"; track: string }; // plays the timeline; `stop` adds the notes as a clip

export interface Now {
  target: Target;
  state: "stopped" | "playing" | "paused" | "ending";
  adaptive: boolean; // false while a song's timeline plays
  recording: boolean;
  click: boolean;
  frame: number; // that the editor has sounded, for `heard`
  tick: number | null; // the playhead, in a song
  section: string | null;
  seconds: number; // from the section's downbeat
  bar: number; // from 1, in the section or else on the timeline
  beat: number;
  tempo: number;
  pending: {
    section: string | null; // null for a stop
    rule: number | null;
    seconds: number | null; // until it lands; null while it waits for the next section
    tick: number | null; // where it leaves, in a song
  } | null;
  parameters: { name: string; target: number; value: number }[]; // a label is its index
  layers: { id: string; on: boolean; gain: number; cutoff: number; peak: number }[]; // linear; Hz
  tracks: [number, number][]; // left and right peaks, linear, by index; empty unless live
  master: [number, number];
}

// One for each of the document's transitions.
export interface RuleState {
  state: "firing" | "shadowed" | "unmet" | "elsewhere" | "manual" | "broken";
  why: string; // a sentence, such as "area is Forest, not Ambush"
}

export interface Game {
  id: number; // a Target
  name: string;
  path: string; // of its music
  matches: boolean; // it plays this document, or its bake
}

// ---- Jobs, one at a time

export type JobKind = "bake" | "check" | "pack" | "render";

export interface Job {
  id: number;
  kind: JobKind;
  state: "running" | "done" | "failed" | "cancelled";
  fraction: number;
  text: string; // what it is at, or how it went
  path: string | null; // that it wrote
  problems: Problem[];
}

// ---- Catalogs and files

export interface Control {
  id: string;
  label: string;
  unit: string;
  min: number;
  max: number;
  default: number;
  control: "number" | "toggle" | "choice";
  logarithmic: boolean;
  choices: string[];
}

// `value` is what goes in the song: a track's "instrument", or an item of "inserts".
export interface CatalogItem {
  name: string;
  group: string; // such as "FM", a bank's name or a vendor
  value: Fields;
}

export interface Catalog {
  instruments: CatalogItem[];
  effects: (CatalogItem & { id: string; controls: Control[] })[];
  banks: { name: string; path: string }[]; // installed sound banks, for `presets`
}

export interface Entry {
  name: string;
  path: string;
  kind: DocumentKind | "folder" | "midi" | "audio" | "bank";
}

// ---- Routes: NAME: [request, reply]. A path is absolute, or starts at the first of `folders`.

export interface Routes {
  state: [Nothing, State];

  files: [{ path?: string }, { path: string; parent: string | null; entries: Entry[] }];
  // These five replace the document, and a `state` event follows. Without `discard` they refuse
  // with "unsaved-changes" if it is dirty. None writes over a file; a free name is the default.
  new: [{ path?: string; discard?: boolean }, Nothing];
  demo: [{ path?: string; discard?: boolean }, Nothing];
  open: [{ path: string; discard?: boolean }, Nothing];
  import: [
    { path: string; output?: string; tempo?: number; meter?: [number, number]; discard?: boolean },
    { problems: Problem[] },
  ]; // a folder of stems, or a MIDI file
  close: [{ discard?: boolean }, Nothing];

  // A `patch` event with this revision has been sent by the time of the reply, if anything changed.
  edit: [Edit, { revision: number }];
  undo: [Nothing, { revision: number }];
  redo: [Nothing, { revision: number }];
  // One undo step that stores what the target plays: parameter values as defaults, or an
  // arrangement's section, layers, gains and tempo.
  keep: [Nothing, { revision: number }];
  save: [{ overwrite?: boolean }, Nothing]; // may refuse with "changed-outside"
  revert: [Nothing, Nothing]; // reads the file again; a `state` event follows
  recover: [{ accept: boolean }, Nothing]; // takes the unsaved work up, or deletes it

  // A `now` with this frame or a later one shows it, unless the target is a game.
  command: [Command, { frame: number }];

  // `job` events follow. `render` writes a song's timeline as audio.
  job: [{ kind: JobKind; output?: string }, { id: number }];
  cancel: [Nothing, Nothing];

  layout: [Nothing, Layout];
  // `path` is as the document writes it. `peaks` has the lowest and the highest sample of each of
  // `columns` (at most 8192) equal stretches of the file, or of its frames `from` up to `to`.
  peaks: [
    { path: string; columns: number; from?: number; to?: number },
    { frames: number; sampleRate: number; peaks: number[] },
  ];

  catalog: [Nothing, Catalog];
  presets: [{ path: string }, { instruments: CatalogItem[] }];
  plugins: [Nothing, { instruments: CatalogItem[]; effects: CatalogItem[] }]; // scans: may be slow
  // `at` is an instrument or an insert that is a plugin. Setting a control stores the plugin's new
  // state in the song as an edit; so does a change in its window.
  plugin: [
    { at: Pointer; set?: Record<string, number>; gesture?: number; window?: boolean },
    { controls: (Control & { value: number; text: string })[]; hasWindow: boolean },
  ];
  midiPorts: [Nothing, { ports: string[] }];
}

// GET /api/heard?from=FRAME gives what the editor has sounded since then, of the last 30 seconds,
// as interleaved stereo 32-bit floats. The header Attacca-First-Frame says where they start.

// ---- Events: GET /api/events, as server-sent events named by these keys.

export interface State {
  protocol: number;
  version: string;
  folders: string[]; // all that the editor may read and write
  audio: { device: boolean; why: string; sampleRate: number }; // without one it keeps time silently
  linkPort: number | null;
  document: DocumentInfo | null; // null shows the start page
  content: Content | null;
  problems: Problem[];
  now: Now;
  rules: RuleState[];
  games: Game[];
  job: Job | null; // the latest
}

export interface Events {
  state: State; // first on every connection, and whenever another document is opened
  patch: { patch: PatchOperation[]; document: DocumentInfo };
  document: DocumentInfo; // it changed, but its content did not
  problems: Problem[]; // shortly after the edits pause
  now: Now; // up to 30 times a second, when it has changed
  rules: RuleState[];
  games: Game[];
  job: Job;
  notice: Problem; // something went wrong outside any request
}
