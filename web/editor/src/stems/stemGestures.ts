import { sectionPointer } from "../adaptive/sectionActions";
import { roundTo } from "../model/maths";
import type { Edit, Fields } from "../protocol";
import { together } from "../server/edits";
import type { Edge } from "../timeline/edges";
import type { Drag, Point } from "../ui/drag";
import { barsIn } from "./beats";
import { draggedStem, secondsAt, xOf, type StemDrag, type StemView } from "./drawStem";
import { withEntry } from "./stem";
import { stemTiming } from "./timing";

const REACH = 6;

export function handleAt(view: StemView, { x }: Point): Edge | null {
  if (Math.abs(x - xOf(view, 0)) <= REACH) return "start";
  return Math.abs(x - xOf(view, view.timing.length)) <= REACH ? "end" : null;
}

function wholeOrNull(value: number): number | null {
  return Math.abs(value - Math.round(value)) < 1e-4 ? Math.round(value) : null;
}

// Whole beats that all of the stems share are the section's pickup; anything else is in frames.
function entryEdit({ section, timing }: StemView, drag: StemDrag): Edit | null {
  const at = sectionPointer(section);
  const moved = Object.entries(section.stems ?? {}).flatMap(([key, stem]) => {
    const file = (!drag.only || key === drag.held) && stemTiming(section, key);
    return file
      ? [{ key, stem, rate: file.sampleRate, entry: Math.max(0, file.entry + drag.entry) }]
      : [];
  });
  const [beats = null, ...others] = moved.map(({ entry }) => wholeOrNull(entry / timing.beat));
  const shared = !drag.only && beats !== null && others.every((other) => other === beats);
  const stems: Fields = Object.fromEntries(
    moved.map(({ key, stem, rate, entry }) => [
      key,
      withEntry(stem, shared ? undefined : Math.round(entry * rate)),
    ]),
  );
  return together("Move entry", [
    { action: "update", at: `${at}/stems`, fields: stems },
    { action: "update", at, fields: shared ? { pickupBeats: beats || null } : {} },
  ]);
}

function endEdit({ section, timing }: StemView, drag: StemDrag): Edit {
  const length = timing.length + drag.end;
  const bars = wholeOrNull(barsIn(timing.lines(length), length));
  const lengthFrames = bars === null ? Math.round(length * timing.sampleRate) : null;
  return {
    action: "update",
    at: sectionPointer(section),
    fields: { bars, lengthFrames },
    label: "Move end",
  };
}

/** The entry snaps to beats and the end to bars, unless Shift is down. Alt moves one stem's entry. */
export function dragHandle(view: StemView, first: Point): Drag | null {
  const handle = handleAt(view, first);
  if (!handle) return null;
  const { section, stem, timing } = view;
  const entry = stemTiming(section, stem)?.entry ?? 0;
  return {
    move(point) {
      const by = secondsAt(view, point.x) - secondsAt(view, first.x);
      const drag = { section: section.id, held: stem, only: false, entry: 0, end: 0 };
      if (handle === "start") {
        const moved = Math.max(0, point.shift ? entry + by : roundTo(entry + by, timing.beat));
        draggedStem.show({ ...drag, only: point.alt, entry: moved - entry });
      } else {
        const free = Math.max(timing.beat, timing.length + by);
        const lines = timing.lines(free);
        const bar = Math.max(1, Math.round(barsIn(lines, free)));
        const length = point.shift
          ? free
          : (lines.find((line) => line.bar === bar)?.seconds ?? free);
        draggedStem.show({ ...drag, end: length - timing.length });
      }
    },
    end: () => draggedStem.commit((drag) => (handle === "start" ? entryEdit : endEdit)(view, drag)),
    cancel: draggedStem.clear,
  };
}
