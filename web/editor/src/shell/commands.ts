// Everything that a menu or a key can do. Menus, buttons and the list of shortcuts all read this.
import { audition, sectionPointer } from "../adaptive/sectionActions";
import { readyStinger } from "../adaptive/Stingers";
import { clipEditing, splitClips } from "../arrange/clipActions";
import { addAudioTrack, addInstrumentTrack } from "../arrange/trackActions";
import { fitSong, view } from "../arrange/view";
import { find, playable, sectionAt, sections } from "../model/adaptive";
import {
  bottomTab,
  focus,
  selectedSection,
  selectedStem,
  sideTab,
  type BottomTab,
} from "../model/selection";
import { loop } from "../model/song";
import type { Command, JobKind } from "../protocol";
import { record } from "../roll/MidiInput";
import { noteEditing, quantize } from "../roll/noteActions";
import { fitClip, view as rollView, tool } from "../roll/view";
import { edit, update } from "../server/edits";
import { change, command, enqueue } from "../server/queue";
import {
  clicking,
  info,
  kind,
  paused,
  playhead,
  recording,
  sounding,
  target,
} from "../server/state";
import * as documents from "./documents";
import type { Editing } from "./editing";
import { runningJob, toggleJob } from "./jobs";
import { showShortcuts } from "./Shortcuts";

export interface UserCommand {
  label: string;
  /** Such as "Mod+Shift+Z", where Mod is Ctrl or Cmd. The first is the one shown. */
  keys?: string[];
  /** Whether it applies now. Without this it needs only an open document. */
  when?: () => boolean;
  run: () => unknown;
}

const always = (): boolean => true;
const inSong = (): boolean => kind.value === "song";
const inMusic = (): boolean => inSong() || kind.value === "manifest";
const onTimeline = (): boolean => inSong() && target.value === "live";
const inRoll = (): boolean => focus.value === "notes" && bottomTab.value === "roll";
const editing = (): Editing => (focus.value === "notes" ? noteEditing : clipEditing);
// Notes that are out of sight are not edited by a key.
const inSight = (): boolean => inSong() && (focus.value !== "notes" || inRoll());

function removeSelected(): void {
  if (focus.value === "clips" || focus.value === "notes") return editing().remove();
  edit(() => {
    const section = find(sections.value, selectedSection.value);
    if (!section) return null;
    const at = sectionPointer(section);
    return focus.value === "stem"
      ? { action: "update", at: `${at}/stems`, fields: { [selectedStem.value ?? ""]: null } }
      : { action: "remove", at };
  });
}

function cut(): void {
  enqueue(editing().copy);
  editing().remove();
}

function playOrStop(): Command {
  if (paused.value) return { command: "resume" };
  if (sounding.value) return { command: "stop" };
  return { command: onTimeline() ? "playTimeline" : "play" };
}

function playHere(): void {
  const section = inSong()
    ? sectionAt(playhead.value ?? 0)
    : find(sections.value, selectedSection.value);
  command({ command: "play", section: find(playable.value, section?.id)?.id });
}

function job(label: string, which: JobKind, when: () => boolean, keys?: string[]): UserCommand {
  const free = (): boolean => (runningJob.value ?? which) === which;
  return { label, keys, when: () => when() && free(), run: () => toggleJob(which) };
}

function pane(label: string, tab: BottomTab, when: () => boolean, keys?: string[]): UserCommand {
  return { label, keys, when, run: () => (bottomTab.value = bottomTab.value === tab ? null : tab) };
}

function side(
  label: string,
  tab: typeof sideTab.value,
  when: () => boolean,
  key: string,
): UserCommand {
  return {
    label,
    keys: [key],
    when,
    run: () => (sideTab.value = sideTab.value === tab ? null : tab),
  };
}

function forSong(label: string, keys: string[], run: () => unknown): UserCommand {
  return { label, keys, when: inSong, run };
}

function forSelection(label: string, key: string, run: () => void): UserCommand {
  return { label, keys: [key], when: inSight, run };
}

function nudge(label: string, key: string, right: number, up: number): UserCommand {
  return forSelection(label, key, () => editing().nudge(right, up, key.startsWith("Shift")));
}

// A step that was just asked for may not have arrived yet, so the queue decides.
function step(name: "undo" | "redo"): void {
  enqueue(() => info.value?.[name] && change(name, {}));
}

export const commands = {
  newSong: { label: "New Song…", when: always, run: documents.newSong },
  open: { label: "Open…", keys: ["Mod+O"], when: always, run: documents.open },
  importStems: { label: "Import a Folder of Stems…", when: always, run: documents.importStems },
  importMidi: { label: "Import a MIDI File…", when: always, run: documents.importMidi },
  save: { label: "Save", keys: ["Mod+S"], run: documents.save },
  revert: { label: "Revert", run: documents.revert },
  close: { label: "Close", run: documents.closeDocument },
  bake: job("Bake", "bake", inSong, ["Mod+B"]),
  check: job("Check", "check", inMusic),
  pack: job("Pack", "pack", () => !!kind.value),
  render: job("Render the Timeline", "render", inSong),

  undo: { label: "Undo", keys: ["Mod+Z"], run: () => step("undo") },
  redo: { label: "Redo", keys: ["Mod+Shift+Z", "Mod+Y"], run: () => step("redo") },
  cut: forSelection("Cut", "Mod+X", cut),
  copy: forSelection("Copy", "Mod+C", () => enqueue(editing().copy)),
  paste: forSelection("Paste", "Mod+V", () => editing().paste()),
  duplicate: forSelection("Duplicate", "Mod+D", () => editing().duplicate()),
  remove: {
    label: "Delete",
    keys: ["Delete", "Backspace"],
    when: () => inSight() || kind.value === "manifest",
    run: removeSelected,
  },
  selectAll: forSelection("Select All", "Mod+A", () => enqueue(editing().selectAll)),
  split: forSong("Split at the Playhead", ["S"], () => splitClips(Math.round(playhead.value ?? 0))),
  quantize: forSong("Quantize", ["Q"], quantize),
  addTrack: forSong("Add Instrument Track", [], () => addInstrumentTrack()),
  addAudioTrack: forSong("Add Audio Track", [], addAudioTrack),
  left: nudge("Move Left", "ArrowLeft", -1, 0),
  right: nudge("Move Right", "ArrowRight", 1, 0),
  up: nudge("Move Up", "ArrowUp", 0, 1),
  down: nudge("Move Down", "ArrowDown", 0, -1),
  barLeft: nudge("A Bar Left", "Shift+ArrowLeft", -1, 0),
  barRight: nudge("A Bar Right", "Shift+ArrowRight", 1, 0),
  octaveUp: nudge("An Octave Up", "Shift+ArrowUp", 0, 1),
  octaveDown: nudge("An Octave Down", "Shift+ArrowDown", 0, -1),
  selectTool: forSong("Select Tool", ["V"], () => (tool.value = "select")),
  drawTool: forSong("Draw Tool", ["D"], () => (tool.value = "draw")),

  play: { label: "Play or Stop", keys: ["Space"], run: () => command(playOrStop) },
  playAdaptively: {
    label: "Play Adaptively",
    keys: ["Shift+Space"],
    run: () => command({ command: "play" }),
  },
  playHere: { label: "Play from Here", keys: ["Alt+Shift+Space"], when: inMusic, run: playHere },
  pause: {
    label: "Pause",
    keys: ["K"],
    when: () => sounding.value,
    run: () => command(() => ({ command: paused.value ? "resume" : "pause" })),
  },
  rewind: {
    label: "Go to the Start",
    keys: ["Home"],
    when: onTimeline,
    run: () => command({ command: "seek", tick: 0 }),
  },
  record: {
    label: "Record",
    keys: ["R"],
    when: onTimeline,
    run: () => (recording.value ? command({ command: "stop" }) : record()),
  },
  loop: forSong("Loop", ["L"], () => update("/loop", { enabled: !loop.value.enabled })),
  click: {
    label: "Click",
    keys: ["C"],
    when: inMusic,
    run: () => command(() => ({ command: "click", on: !clicking.value })),
  },
  fire: {
    label: "Fire the Selected Stinger",
    keys: ["T"],
    when: () => !!readyStinger.value,
    run: () => readyStinger.value && audition(readyStinger.value),
  },

  pianoRoll: pane("Piano Roll", "roll", inSong, ["P"]),
  mixer: pane("Mixer", "mixer", inSong, ["X"]),
  curves: pane("Curves", "curves", inMusic),
  graph: pane("Graph", "graph", inMusic, ["G"]),
  browser: side("Browser", "browser", inSong, "F"),
  adaptive: side("Adaptive", "adaptive", inMusic, "A"),
  zoomIn: forSong("Zoom In", ["+", "="], () => (inRoll() ? rollView : view).zoom(1.5)),
  zoomOut: forSong("Zoom Out", ["-"], () => (inRoll() ? rollView : view).zoom(1 / 1.5)),
  zoomToFit: forSong("Zoom to Fit", ["Z"], () => (inRoll() ? fitClip : fitSong)()),
  shortcuts: {
    label: "Keyboard Shortcuts",
    keys: ["?"],
    when: always,
    run: (): void => showShortcuts(Object.values(commands)),
  },
} satisfies Record<string, UserCommand>;

export function applies(entry: UserCommand): boolean {
  return entry.when?.() ?? !!kind.value;
}
