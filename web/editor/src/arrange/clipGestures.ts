import { sectionAt } from "../model/adaptive";
import { barAt, snapped, stepAt, type Snap } from "../model/meter";
import { samePlace, selectClips, selectedClips, selectedTrack } from "../model/selection";
import { clipPointer, clipsOf, endOf, startOf, tracks, type ClipPlace } from "../model/song";
import { together, update } from "../server/edits";
import type { Drag, Point } from "../ui/drag";
import type { MenuItem } from "../ui/Menu";
import { boxBetween, overlaps } from "../ui/paint";
import { askName } from "../ui/Popover";
import { edgeAt, type Edge } from "../timeline/edges";
import { allowedShift, chosenClips, clipEditing, openInPianoRoll } from "./clipActions";
import { selectArrivals, shiftEdit, splitClips, type Placed } from "./clipActions";
import { band, clipBox, draggedClips } from "./drawClips";
import { addAudioClip, addNoteClip } from "./trackActions";
import { snap, trackAt, view } from "./view";

const NEW_CLIP_BARS = 4;

function gridFor(point: Point): Snap {
  return point.shift ? 0 : snap.value;
}

function hit(point: Point): (Placed & { edge: Edge | null }) | null {
  const track = trackAt(point.y);
  const tick = view.tickAt(point.x);
  const index = clipsOf(track).findLastIndex((clip) => tick >= startOf(clip) && tick < endOf(clip));
  const clip = clipsOf(track)[index];
  if (!clip) return null;
  const edge = edgeAt(point.x, view.xOf(startOf(clip)), view.xOf(endOf(clip)));
  return { place: { track, clip: index }, clip, edge };
}

function isSelected(place: ClipPlace): boolean {
  return selectedClips.value.some((other) => samePlace(place, other));
}

function moveClips(first: Point, { place, clip }: Placed): Drag {
  const grabbed = view.tickAt(first.x) - startOf(clip);
  const clips = chosenClips();
  return {
    move(point) {
      const ticks = snapped(view.tickAt(point.x) - grabbed, gridFor(point)) - startOf(clip);
      const by = allowedShift(clips, { ticks, tracks: trackAt(point.y) - place.track });
      draggedClips.show({ ...by, start: 0, end: 0, copy: point.alt });
    },
    end(_, moved) {
      const by = draggedClips.value;
      if (!moved) selectClips([place]);
      if (!by) return;
      draggedClips.commit(
        () => shiftEdit(clips, by, by.copy),
        () => (by.copy || by.tracks !== 0) && selectArrivals(clips, by.tracks),
      );
    },
    cancel: draggedClips.clear,
  };
}

function trimClips({ clip }: Placed, edge: Edge): Drag {
  const clips = chosenClips();
  const tickOf = edge === "start" ? startOf : endOf;
  const shortest = Math.min(...clips.map((each) => each.clip.length));
  const roomBefore = Math.min(
    ...clips.map(({ clip }) => Math.min(startOf(clip), clip.file ? (clip.offset ?? 0) : Infinity)),
  );
  return {
    move(point) {
      const by = snapped(view.tickAt(point.x), gridFor(point)) - tickOf(clip);
      if ((edge === "start" ? by : -by) >= shortest) return;
      const start = edge === "start" ? Math.max(by, -roomBefore) : 0;
      draggedClips.show({ ticks: 0, tracks: 0, start, end: edge === "end" ? by : 0, copy: false });
    },
    end() {
      draggedClips.commit((by) =>
        together(
          "Resize clip",
          clips.map(({ place, clip }) => ({
            action: "trimClip",
            at: clipPointer(place),
            [edge]: tickOf(clip) + by[edge],
          })),
        ),
      );
    },
    cancel: draggedClips.clear,
  };
}

function selectBand(first: Point): Drag {
  const kept = first.shift ? selectedClips.value : [];
  const [tick, y] = [view.tickAt(first.x), first.y + view.top.value];
  selectClips(kept);
  if (tracks.value[trackAt(first.y)]) selectedTrack.value = trackAt(first.y);
  return {
    move(point) {
      const box = boxBetween(view.xOf(tick), y - view.top.value, point.x, point.y);
      const touched = tracks.value.flatMap((_, track) =>
        clipsOf(track).flatMap((clip, index) =>
          overlaps(box, clipBox(track, startOf(clip), endOf(clip))) ? [{ track, clip: index }] : [],
        ),
      );
      band.show(box);
      selectClips([...kept, ...touched.filter((one) => !kept.some((k) => samePlace(one, k)))]);
    },
    end: band.clear,
  };
}

// A new clip fills the free part of its section, or else a few bars.
function createClip(point: Point): void {
  const track = trackAt(point.y);
  const tick = view.tickAt(point.x);
  if (!tracks.value[track]) return;
  if (tracks.value[track].kind === "audio") return void addAudioClip(track, tick);
  const section = sectionAt(tick);
  let start = section ? startOf(section) : barAt(tick).tick;
  let end = section?.end ?? start + NEW_CLIP_BARS * stepAt(tick, "bar");
  for (const clip of clipsOf(track)) {
    if (endOf(clip) <= tick) start = Math.max(start, endOf(clip));
    else if (startOf(clip) > tick) end = Math.min(end, startOf(clip));
  }
  addNoteClip(track, start, end);
}

export const clipGestures = {
  scrollBy: view.scrollBy,

  press(point: Point): Drag | null {
    const found = hit(point);
    if (!found) return selectBand(point);
    const others = selectedClips.value.filter((other) => !samePlace(found.place, other));
    if (point.mod) {
      selectClips(isSelected(found.place) ? others : [found.place, ...others]);
      return null;
    }
    selectClips([found.place, ...(isSelected(found.place) ? others : [])]);
    return found.edge ? trimClips(found, found.edge) : moveClips(point, found);
  },

  cursor(point: Point): string {
    return hit(point)?.edge ? "ew-resize" : "default";
  },

  doubleClick(point: Point): void {
    const found = hit(point);
    if (found) openInPianoRoll(found.place);
    else createClip(point);
  },

  menu(point: Point, _: unknown, event: MouseEvent): MenuItem[] {
    const found = hit(point);
    if (!found) {
      return tracks.value[trackAt(point.y)]
        ? [{ label: "New Clip", run: () => createClip(point) }]
        : [];
    }
    if (!isSelected(found.place)) selectClips([found.place]);
    const rename = (name: string): void => update(clipPointer(found.place), { name });
    const tick = snapped(view.tickAt(point.x), snap.value);
    return [
      { label: "Rename…", run: () => askName(event, found.clip.name ?? "", rename) },
      { label: "Split Here", run: () => splitClips(tick) },
      { label: "Duplicate", run: clipEditing.duplicate },
      "-",
      { label: "Delete", run: clipEditing.remove },
    ];
  },
};
