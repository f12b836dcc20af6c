import { find, nameOf, playable, sections, startSection } from "../model/adaptive";
import { paletteColor } from "../model/colors";
import { selectSection } from "../model/selection";
import type { Section, SectionKind } from "../model/types";
import { freeName, idFor } from "../model/words";
import type { Fields, Pointer } from "../protocol";
import { edit, remove, update } from "../server/edits";
import { command } from "../server/queue";
import { adapting } from "../server/state";
import { optionsOf } from "../ui/fields";
import { openFloating, type Anchor } from "../ui/floating";
import type { MenuItem } from "../ui/Menu";
import { askName } from "../ui/Popover";
import { SectionPopover } from "./SectionPopover";

export const KINDS: Record<SectionKind, string> = {
  section: "Section",
  transition: "Transition",
  stinger: "Stinger",
};

export function sectionPointer(section: Section): Pointer {
  return `/adaptive/sections/${sections.value.findIndex(({ id }) => id === section.id)}`;
}

export function addSection(fields: Fields): void {
  const name = freeName("Section", sections.value.map(nameOf));
  const id = idFor(name, sections.value);
  const color = paletteColor(sections.value.length);
  const value = { id, name, ...fields, loop: true, color };
  edit({ action: "add", at: "/adaptive/sections", value }, () => selectSection(id));
}

/** The first real name gives the id too. After that a game may be using the id, so it stays. */
export function setSectionName(section: Section, name: string): void {
  const others = sections.value.filter((other) => other.id !== section.id);
  const id = /^section(_\d+)?$/.test(section.id) ? idFor(name, others) : section.id;
  const fields = { id, name };
  edit({ action: "update", at: sectionPointer(section), fields, label: "Rename section" }, () =>
    selectSection(id),
  );
}

export function renameSection(anchor: Anchor, section: Section): void {
  askName(anchor, nameOf(section), (name) => setSectionName(section, name));
}

/** An endless loop would win over it, so choosing what follows ends the loop. */
export function setThen(section: Section, then: string | null): void {
  update(sectionPointer(section), { then, loop: null });
}

export function setKind(section: Section, to: SectionKind): void {
  const once: Fields = to === "section" ? {} : { loop: null, loopCount: null, then: null };
  update(sectionPointer(section), { kind: to, ...once });
}

export function openSection(anchor: Anchor, section: Section): void {
  const index = sections.value.findIndex(({ id }) => id === section.id);
  openFloating(anchor, <SectionPopover index={index} />);
}

/** As the game would get there, if the music is playing. */
export function audition(section: Section): void {
  if (section.kind === "stinger") command({ command: "stinger", stinger: section.id });
  else command(() => ({ command: adapting.value ? "goto" : "play", section: section.id }));
}

export function hearEnd(section: Section): void {
  command({ command: "seam", from: section.id });
}

export function sectionMenu(anchor: Anchor, section: Section, extra: MenuItem = false): MenuItem[] {
  const at = sectionPointer(section);
  const once = !playable.value.includes(section);
  const next = section.loop ? undefined : find(sections.value, section.then);
  const thens = playable.value
    .filter((other) => other !== section)
    .map((other) => ({
      label: nameOf(other),
      checked: other === next,
      run: () => setThen(section, other.id),
    }));
  const end = {
    label: "End",
    checked: !section.loop && !section.then,
    run: () => setThen(section, null),
  };
  const kinds = optionsOf(KINDS).map(([value, label]) => ({
    label,
    checked: (section.kind ?? "section") === value,
    run: () => setKind(section, value),
  }));
  return [
    section.kind !== "transition" && {
      label: once ? "Fire" : "Play",
      run: () => audition(section),
    },
    { label: "Hear Its End", disabled: once, run: () => hearEnd(section) },
    "-",
    {
      label: "Loop",
      checked: !!section.loop,
      disabled: once,
      run: () => update(at, { loop: !section.loop }),
    },
    { label: "Then", disabled: once, items: once ? undefined : [...thens, end] },
    { label: "Kind", items: kinds },
    {
      label: "Set as Start",
      checked: section === startSection.value,
      disabled: once,
      run: () => update("/adaptive", { start: section.id }),
    },
    extra,
    { label: "Rename…", run: () => renameSection(anchor, section) },
    { label: "Settings…", run: () => openSection(anchor, section) },
    "-",
    { label: "Delete", run: () => remove(at) },
  ];
}
