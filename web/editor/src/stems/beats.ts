// The beats of a manifest's section, through its changes of tempo and signature.
import { clockOf } from "../model/tempo";
import type { Section, Signature } from "../model/types";

/** `bar` and `beat` count from 0 at the downbeat, and so does `seconds`. */
export interface BeatLine {
  seconds: number;
  bar: number;
  beat: number;
}

/** Every beat up to the first bar line past `until` seconds. */
export function beatLines(
  section: Section,
  tempo: number,
  first: Signature,
  until: number,
): BeatLine[] {
  const secondsAt = clockOf(tempo, section.tempoMap ?? []);
  const changes = new Map(section.meterMap?.map((point) => [point.bar ?? 1, point.timeSignature]));
  const lines: BeatLine[] = [];
  let signature = first;
  for (let bar = 0, quarter = 0; ; bar++) {
    signature = changes.get(bar + 1) ?? signature;
    for (let beat = 0; beat < signature[0]; beat++, quarter += 4 / signature[1]) {
      const seconds = secondsAt(quarter);
      lines.push({ seconds, bar, beat });
      if (beat === 0 && !(seconds <= until)) return lines;
    }
  }
}

/** How many bars, and what share of one, fit in a time that the lines reach past. */
export function barsIn(lines: BeatLine[], seconds: number): number {
  const bars = lines.filter(({ beat }) => beat === 0);
  const bar = bars.findLastIndex((line) => line.seconds <= seconds);
  const [from, to] = [bars[bar]?.seconds ?? 0, bars[bar + 1]?.seconds ?? Infinity];
  return bar + (seconds - from) / (to - from);
}
