// The timeline's tempo, for drawing audio against bars.
import { computed } from "@preact/signals";
import { sections } from "./adaptive";
import { lastAtOrBelow } from "./maths";
import { NONE, ppq, song, startOf } from "./song";
import type { TempoPoint } from "./types";

/** `slope` is in BPM per quarter note. */
interface Stretch {
  quarter: number;
  bpm: number;
  slope: number;
  seconds: number;
}

type Stretches = [Stretch, ...Stretch[]];

const tempo = computed(() => song.value.tempo ?? 120);
export const tempoMap = computed(() => song.value.tempoMap ?? NONE);

function stretchesOf(bpm: number, written: TempoPoint[], from: number): Stretches {
  const points = [...written].sort((a, b) => (a.beat ?? 0) - (b.beat ?? 0));
  const later = points.map((point, index) => {
    const next = points[index + 1];
    const beat = point.beat ?? 0;
    const ramps = next && point.curve === "linear";
    const slope = ramps ? ((point.endBpm ?? next.bpm) - point.bpm) / ((next.beat ?? 0) - beat) : 0;
    return { quarter: from + beat, bpm: point.bpm, slope, seconds: 0 };
  });
  return [{ quarter: from, bpm, slope: 0, seconds: 0 }, ...later];
}

function cutAt(stretches: Stretches, quarter: number): Stretch {
  const { slope, ...first } = lastAtOrBelow(stretches, (stretch) => stretch.quarter, quarter);
  const quarters = quarter - first.quarter;
  const bpm = first.bpm + slope * quarters;
  const minutes = slope === 0 ? quarters / bpm : Math.log(bpm / first.bpm) / slope;
  return { quarter, bpm, slope, seconds: first.seconds + minutes * 60 };
}

function timed(first: Stretch, stretches: Stretch[]): Stretches {
  const all: Stretches = [first];
  for (const stretch of stretches)
    all.push({ ...stretch, seconds: cutAt(all, stretch.quarter).seconds });
  return all;
}

/** Turns quarter notes into seconds, for any tempo and its changes. */
export function clockOf(bpm: number, points: TempoPoint[]): (quarter: number) => number {
  const [first, ...later] = stretchesOf(bpm, points, 0);
  const all = timed(first, later);
  return (quarter) => cutAt(all, quarter).seconds;
}

const stretches = computed(() => {
  const base = stretchesOf(tempo.value, tempoMap.value, 0);
  let all: Stretch[] = base;
  for (const section of sections.value.filter((each) => each.tempo ?? each.tempoMap)) {
    const start = startOf(section) / ppq.value;
    const end = (section.end ?? 0) / ppq.value;
    const own = stretchesOf(section.tempo ?? cutAt(base, start).bpm, section.tempoMap ?? [], start);
    all = [
      ...all.filter((stretch) => stretch.quarter < start),
      ...own.filter((stretch) => stretch.quarter < end),
      cutAt(base, end),
      ...all.filter((stretch) => stretch.quarter >= end),
    ];
  }
  return timed(base[0], all);
});

export function tempoAt(tick: number): number {
  return cutAt(stretches.value, tick / ppq.value).bpm;
}

export function secondsAt(tick: number): number {
  return cutAt(stretches.value, tick / ppq.value).seconds;
}

export function tickAtSeconds(seconds: number): number {
  const first = lastAtOrBelow(stretches.value, (stretch) => stretch.seconds, seconds);
  const minutes = (seconds - first.seconds) / 60;
  const { bpm, slope } = first;
  const quarters = slope === 0 ? minutes * bpm : (bpm * Math.expm1(minutes * slope)) / slope;
  return (first.quarter + quarters) * ppq.value;
}
