// What this tab has selected and shows. None of it is in the document.
import { batch, computed, effect, signal } from "@preact/signals";
import { kind, path } from "../server/state";
import { clipAt, notesOf, tracks, type ClipPlace } from "./song";
import { steadyList } from "./steady";

export type BottomTab = "roll" | "mixer" | "stem" | "curves" | "graph";

export const bottomTab = signal<BottomTab | null>("roll");
export const sideTab = signal<"browser" | "adaptive" | null>("adaptive");

/** What the Edit menu and its keys act on. */
export const focus = signal<"clips" | "notes" | "section" | "stem">("clips");

export const selectedTrack = signal(0);
export const selectedSection = signal<string | null>(null);
export const selectedStinger = signal<string | null>(null);
export const selectedRule = signal<number | null>(null);
export const selectedCurve = signal(0);
export const selectedStem = signal<string | null>(null);
/** The pointer of the instrument or insert whose controls the mixer shows. */
export const selectedDevice = signal<string | null>(null);

const chosenClips = signal<ClipPlace[]>([]);
const chosenNotes = signal<number[]>([]);

// An undo may take away what was selected.
export const selectedClips = steadyList(() => chosenClips.value.filter((place) => clipAt(place)));
export const openPlace = computed(() => chosenClips.value[0]);
export const openClip = computed(() => openPlace.value && clipAt(openPlace.value));
export const currentTrack = computed(() => tracks.value[selectedTrack.value]);
export const selectedNotes = computed(() => {
  const length = openClip.value ? notesOf(openClip.value).notes.length : 0;
  return new Set(chosenNotes.value.filter((index) => index < length));
});

export function samePlace(a: ClipPlace, b: ClipPlace | undefined): boolean {
  return a.track === b?.track && a.clip === b.clip;
}

export function selectClips(places: ClipPlace[]): void {
  batch(() => {
    const [first] = places;
    if (!first || !samePlace(first, openPlace.value)) chosenNotes.value = [];
    if (first) selectedTrack.value = first.track;
    chosenClips.value = places;
    focus.value = "clips";
  });
}

export function selectNotes(indexes: Iterable<number>): void {
  chosenNotes.value = [...indexes];
  focus.value = "notes";
}

export function selectSection(id: string, part: "section" | "stem" = "section"): void {
  selectedSection.value = id;
  focus.value = part;
}

effect(() => {
  if (!path.value) return;
  bottomTab.value = kind.value === "manifest" ? "stem" : "roll";
  sideTab.value = "adaptive";
  selectedTrack.value = selectedCurve.value = 0;
  selectedSection.value = selectedStinger.value = selectedStem.value = null;
  selectedRule.value = selectedDevice.value = null;
  chosenClips.value = chosenNotes.value = [];
});
