import type { JSX } from "preact";
import { info, job, kind } from "../server/state";
import { Button } from "../ui/Button";
import { openFloating } from "../ui/floating";
import { openMenu, type MenuEntry, type MenuItem } from "../ui/Menu";
import { applies, commands, type UserCommand } from "./commands";
import { runningJob } from "./jobs";
import { keysText } from "./Shortcuts";
import { SongPopover } from "./SongPopover";

type Name = keyof typeof commands;

function entry(name: Name): MenuEntry {
  const command: UserCommand = commands[name];
  const made = {
    label: command.label,
    keys: keysText(command),
    disabled: !applies(command),
    run: command.run,
  };
  if (name === "undo" || name === "redo") {
    const step = info.value?.[name];
    return { ...made, label: `${made.label} ${step ?? ""}`.trim(), disabled: !step };
  }
  if (name !== runningJob.value) return made;
  return {
    ...made,
    label: `Cancel ${made.label} (${Math.round((job.value?.fraction ?? 0) * 100)}%)`,
  };
}

const MENUS: Record<string, Name[][]> = {
  File: [
    ["newSong", "open", "importStems", "importMidi"],
    ["save", "revert", "close"],
    ["bake", "check", "pack", "render"],
  ],
  Edit: [
    ["undo", "redo"],
    ["cut", "copy", "paste", "duplicate", "remove", "selectAll"],
    ["split", "quantize"],
    ["addTrack", "addAudioTrack"],
  ],
  Play: [
    ["play", "playAdaptively", "playHere", "pause", "rewind"],
    ["record", "loop", "click", "fire"],
  ],
  View: [
    ["pianoRoll", "mixer", "curves", "graph"],
    ["browser", "adaptive"],
    ["zoomIn", "zoomOut", "zoomToFit"],
    ["shortcuts"],
  ],
};

function show(button: HTMLElement, title: string, groups: Name[][]): void {
  const items = groups.flatMap((group): MenuItem[] => ["-", ...group.map(entry)]).slice(1);
  if (title === "File" && kind.value === "song") {
    items.push("-", { label: "Song Settings…", run: () => openFloating(button, <SongPopover />) });
  }
  openMenu(button, items);
}

export function MenuBar(): JSX.Element {
  return (
    <nav class="row">
      {Object.entries(MENUS).map(([title, groups]) => (
        <Button label={title} onClick={(button) => show(button, title, groups)} />
      ))}
    </nav>
  );
}
