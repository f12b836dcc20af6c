// The selected stem, large enough to put its entry on the very attack.
import { computed, effect, signal } from "@preact/signals";
import { Ear, Maximize } from "lucide-preact";
import type { JSX } from "preact";
import { hearEnd, sectionPointer } from "../adaptive/sectionActions";
import { find, nameOf, playable, sections, startSection } from "../model/adaptive";
import { clamp } from "../model/maths";
import { selectedSection, selectedStem } from "../model/selection";
import { update } from "../server/edits";
import { Button } from "../ui/Button";
import type { Point } from "../ui/drag";
import { NumberField } from "../ui/fields";
import type { Size } from "../ui/Surface";
import { bodyOf, withEntry } from "./stem";
import { StemWave } from "./StemWave";
import { extentOf, stemTiming, timingOf } from "./timing";

const SHORTEST_VIEW = 0.02;

const section = computed(() => find(sections.value, selectedSection.value) ?? startSection.value);
const sectionId = computed(() => section.value?.id);
const key = computed(() => {
  const stems = section.value?.stems ?? {};
  const sounding = Object.keys(stems).filter((each) => bodyOf(stems[each]));
  return sounding.find((each) => each === selectedStem.value) ?? sounding[0];
});
const zoomed = signal<[number, number] | null>(null);

effect(() => {
  if (sectionId.value) zoomed.value = null;
});

function wheel(event: WheelEvent, { x, shift }: Point, { width }: Size): void {
  const timing = section.value && timingOf(section.value);
  if (!section.value || !timing) return;
  event.preventDefault();
  const [first, last] = extentOf(section.value, timing);
  const [from, to] = zoomed.value ?? [first, last];
  const [along, zoom] = shift ? [event.deltaX + event.deltaY, 0] : [event.deltaX, event.deltaY];
  const length = clamp((to - from) * Math.exp(zoom / 300), SHORTEST_VIEW, last - first);
  const start = clamp(
    from + (x * (to - from - length) + along * length) / width,
    first,
    last - length,
  );
  zoomed.value = [start, start + length];
}

export function StemTools(): JSX.Element | null {
  const [shown, stem] = [section.value, key.value];
  const file = shown && stem !== undefined && stemTiming(shown, stem);
  if (!file) return null;
  const setEntry = (frames: number | null): void =>
    update(`${sectionPointer(shown)}/stems`, {
      [stem]: withEntry(shown.stems?.[stem] ?? null, frames ?? undefined),
    });
  return (
    <>
      <span class="clip">{`${nameOf(shown)} · ${stem}`}</span>
      <span class="label">Entry</span>
      <NumberField
        label="Entry frame"
        value={Math.round(file.entry * file.sampleRate)}
        min={0}
        whole
        unit="frames"
        onCommit={setEntry}
      />
      <Button
        icon={Ear}
        label="Hear its end"
        disabled={!playable.value.includes(shown)}
        onClick={() => hearEnd(shown)}
      >
        Hear its end
      </Button>
      <Button icon={Maximize} label="Zoom to the stem" onClick={() => (zoomed.value = null)} />
    </>
  );
}

export function StemEditor(): JSX.Element {
  if (!section.value || key.value === undefined)
    return <p class="empty">This section has no stems yet.</p>;
  return (
    <div class="canvas-area">
      <StemWave
        label="Stem"
        section={section.value}
        stem={key.value}
        range={zoomed.value}
        wheel={wheel}
      />
    </div>
  );
}
