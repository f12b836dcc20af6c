// The adaptive block of a song, or a manifest: the two share their pointers.
import { computed } from "@preact/signals";
import { kind } from "../server/state";
import { colorOf } from "./colors";
import { clamp } from "./maths";
import { NONE, song, startOf, tracks } from "./song";
import type { Layer, Marker, Parameter, Rule, Section, SectionKind, Track } from "./types";

export const adaptive = computed(() => song.value.adaptive);
export const sections = computed(() => adaptive.value?.sections ?? NONE);
export const markers = computed(() => adaptive.value?.markers ?? NONE);
export const parameters = computed(() => adaptive.value?.parameters ?? NONE);
export const curves = computed(() => adaptive.value?.curves ?? NONE);
export const rules = computed(() => adaptive.value?.transitions ?? NONE);
export const writtenLayers = computed(() => adaptive.value?.layers ?? NONE);

type Named = { id: string; name?: string };

export function nameOf(item: Named): string {
  return item.name ?? item.id;
}

/** A reference is an id, or else a name. */
export function find<Item extends Named>(items: Item[], reference: unknown): Item | undefined {
  if (typeof reference !== "string") return undefined;
  return items.find(({ id }) => id === reference) ?? items.find(({ name }) => name === reference);
}

// ---- Sections

export function sectionsOfKind(wanted: SectionKind): Section[] {
  return sections.value.filter((section) => (section.kind ?? "section") === wanted);
}

export const playable = computed(() => sectionsOfKind("section"));
export const startSection = computed(
  () => find(playable.value, adaptive.value?.start) ?? playable.value[0],
);

export function sectionName(reference: string): string {
  const section = find(sections.value, reference);
  return section ? nameOf(section) : reference === "@previous" ? "Previous" : reference;
}

export function sectionColor(section: Section): string {
  return colorOf(section, sections.value.indexOf(section));
}

export function sectionAt(tick: number): Section | undefined {
  return sections.value.find((section) => holds(section, tick));
}

export function holds(section: Section, tick: number): boolean {
  return tick >= startOf(section) && tick < (section.end ?? 0);
}

export function markersOf(section: Section): Marker[] {
  return section.markers ?? markers.value.filter((marker) => holds(section, marker.tick ?? 0));
}

export function loopsForever(section: Section): boolean {
  return section.loop === true && !section.loopCount;
}

/** The sections that may follow by themselves. */
export function successors(section: Section): string[] {
  const { then } = section;
  if (!then || loopsForever(section)) return [];
  if (typeof then === "string") return [then];
  const choices = then.sequence ?? then.shuffle ?? then.random ?? [];
  return choices.map((choice) => (typeof choice === "string" ? choice : choice.to));
}

/** Empty for a rule that leaves any section. */
export function sourcesOf(rule: Rule): string[] {
  const sources = [rule.from ?? []].flat();
  return sources.includes("*") ? [] : sources;
}

export function exceptionsOf(rule: Rule): string[] {
  const exceptions = [rule.except ?? []].flat();
  return exceptions.includes("*") ? playable.value.map(({ id }) => id) : exceptions;
}

// ---- Layers

export const MAIN: Layer = { id: "main", name: "Main" };

const needsMain = computed(
  () =>
    !find(writtenLayers.value, MAIN.id) &&
    tracks.value.some((track) => !find(writtenLayers.value, track.layer)),
);

/** With those that the file leaves unsaid: a song's main layer, or the keys of a manifest's stems. */
export const layers = computed((): Layer[] => {
  const written = writtenLayers.value;
  if (kind.value === "song") return needsMain.value ? [MAIN, ...written] : written;
  if (written.length > 0) return written;
  const layered = sections.value.filter((section) => section.kind !== "stinger");
  const ids = new Set(layered.flatMap((section) => Object.keys(section.stems ?? {})));
  return [...ids].map((id) => ({ id }));
});

export function layerOf(track: Track): Layer {
  return find(layers.value, track.layer) ?? find(layers.value, MAIN.id) ?? MAIN;
}

export function layerColor(layer: Layer): string {
  return layer.id === MAIN.id && !layer.color
    ? "#98a2b8"
    : colorOf(layer, (kind.value === "song" ? writtenLayers : layers).value.indexOf(layer));
}

// ---- Parameters

export function parameterNamed(name: string): Parameter | undefined {
  return parameters.value.find((parameter) => parameter.name === name);
}

export function kindOf(parameter: Parameter): NonNullable<Parameter["kind"]> {
  return parameter.kind ?? (parameter.labels?.length ? "labeled" : "continuous");
}

export function labelsOf(parameter: Parameter): string[] {
  return kindOf(parameter) === "labeled" ? (parameter.labels ?? []) : [];
}

export function rangeOf(parameter: Parameter): [number, number] {
  return kindOf(parameter) === "labeled"
    ? [0, Math.max(0, labelsOf(parameter).length - 1)]
    : [parameter.min ?? 0, parameter.max ?? 1];
}

export function defaultOf(parameter: Parameter): number {
  const written = parameter.default ?? 0;
  const value = typeof written === "string" ? labelsOf(parameter).indexOf(written) : written;
  return clamp(value, ...rangeOf(parameter));
}
