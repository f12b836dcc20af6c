// A manifest's sections in seconds, as the server works them out.
import { computed, effect, signal } from "@preact/signals";
import { adaptive } from "../model/adaptive";
import type { Section } from "../model/types";
import { count } from "../model/words";
import type { Layout } from "../protocol";
import { call } from "../server/api";
import { peaksOf } from "../server/peaks";
import { enqueue } from "../server/queue";
import { kind, openings, sourcesRevision } from "../server/state";
import { barsIn, beatLines, type BeatLine } from "./beats";
import { bodyOf } from "./stem";

const layout = signal<Layout | null>(null);

// Curves and rules change often, and move no bar line.
const inputs = computed(() => {
  const { sections, tempo, timeSignature } = adaptive.value ?? {};
  const files = [openings.value, sourcesRevision.value];
  return kind.value === "manifest" && JSON.stringify([files, sections, tempo, timeSignature]);
});

effect(() => {
  if (inputs.value) enqueue(async () => (layout.value = await call("layout", {})), "layout");
  else layout.value = null;
});

export interface SectionTiming {
  sampleRate: number;
  /** The first beat's length, which is also that of a pickup's beats. */
  beat: number;
  lines: (until: number) => BeatLine[];
  pickup: number;
  length: number;
}

export function timingOf(section: Section): SectionTiming | null {
  const placed = layout.value?.sections.find(({ id }) => id === section.id);
  if (!layout.value || !placed) return null;
  const { sampleRate } = layout.value;
  return {
    sampleRate,
    beat: 240 / (placed.tempo * placed.timeSignature[1]),
    lines: (until) => beatLines(section, placed.tempo, placed.timeSignature, until),
    pickup: placed.pickupFrames / sampleRate,
    length: placed.lengthFrames / sampleRate,
  };
}

export function lengthText(timing: SectionTiming, length = timing.length): string {
  return count(Number(barsIn(timing.lines(length), length).toFixed(2)), "bar");
}

export interface StemTiming {
  sampleRate: number;
  /** Where the downbeat lies in the file. */
  entry: number;
  duration: number;
}

/** Null for a silent stem, and while its file is being read. */
export function stemTiming(section: Section, key: string): StemTiming | null {
  const body = bodyOf(section.stems?.[key]);
  const peaks = body && peaksOf(body.path);
  if (!body || !peaks || typeof peaks === "string") return null;
  const { sampleRate, frames } = peaks;
  const pickup = (section.pickupBeats ?? 0) * (timingOf(section)?.beat ?? 0);
  const entry = typeof body.entryFrames === "number" ? body.entryFrames / sampleRate : pickup;
  return { sampleRate, entry, duration: frames / sampleRate };
}

/** The seconds around the downbeat that hold all of a section's sound, with room to drag. */
export function extentOf(section: Section, timing: SectionTiming): [number, number] {
  const stems = Object.keys(section.stems ?? {}).flatMap((key) => stemTiming(section, key) ?? []);
  const first = -Math.max(timing.pickup, ...stems.map(({ entry }) => entry));
  const last = Math.max(
    timing.length + timing.beat * 2,
    ...stems.map(({ entry, duration }) => duration - entry),
  );
  const margin = (last - first) * 0.035;
  return [first - margin, last + margin];
}
