import { computed } from "@preact/signals";
import { Plus } from "lucide-preact";
import type { JSX } from "preact";
import { useCallback } from "preact/hooks";
import { LayerChip } from "../adaptive/LayerChip";
import { MuteSolo } from "../mixer/MuteSolo";
import { colorOf, PALETTE } from "../model/colors";
import { selectedTrack } from "../model/selection";
import { deviceName, trackName, tracks } from "../model/song";
import type { Track } from "../model/types";
import { edit, update } from "../server/edits";
import { now } from "../server/state";
import { Button } from "../ui/Button";
import { openMenu, type MenuItem } from "../ui/Menu";
import { Meter } from "../ui/Meter";
import { askName } from "../ui/Popover";
import { useReorder } from "../ui/reorder";
import { addAudioTrack, addInstrumentTrack, selectTrack } from "./trackActions";
import { TRACK_HEIGHT, trackAt, view } from "./view";

const COLOR_NAMES = ["Blue", "Green", "Red", "Violet", "Yellow", "Cyan", "Pink", "Lime"];

const firstShown = computed(() => trackAt(0));
const lastShown = computed(() => trackAt(view.size.value.height));
const shift = computed(
  () => `transform: translateY(${firstShown.value * TRACK_HEIGHT - view.top.value}px)`,
);

function rename(event: MouseEvent, track: Track, index: number): void {
  askName(event, trackName(track), (name) => update(`/tracks/${index}`, { name }));
}

function trackMenu(event: MouseEvent, track: Track, index: number): MenuItem[] {
  const at = `/tracks/${index}`;
  const colors = PALETTE.map((color, each) => ({
    label: COLOR_NAMES[each] ?? color,
    color,
    run: () => update(at, { color }),
  }));
  return [
    { label: "Rename…", run: () => rename(event, track, index) },
    { label: "Colour", items: colors },
    { label: "Duplicate", run: () => edit({ action: "duplicate", at }) },
    "-",
    { label: "Delete", run: () => edit({ action: "remove", at }, () => selectTrack(0)) },
  ];
}

function Header({ track, index }: { track: Track; index: number }): JSX.Element {
  const level = useCallback(() => Math.max(0, ...(now.value?.tracks[index] ?? [])), [index]);
  return (
    <div
      class="track-head"
      aria-current={selectedTrack.value === index}
      style={{ "--color": colorOf(track, index) }}
      onPointerDown={() => selectedTrack.value !== index && selectTrack(index)}
      onContextMenu={(event) => openMenu(event, trackMenu(event, track, index))}
    >
      <strong class="clip" onDblClick={(event) => rename(event, track, index)}>
        {trackName(track)}
      </strong>
      <MuteSolo track={track} index={index} />
      <small class="clip">{track.kind === "audio" ? "Audio" : deviceName(track.instrument)}</small>
      <LayerChip track={track} index={index} />
      <Meter level={level} vertical />
    </div>
  );
}

/** Only the rows in sight exist. */
export function TrackHeaders(): JSX.Element {
  const reorder = useReorder((from, to) =>
    edit({ action: "reorder", at: `/tracks/${from}`, to }, () => selectTrack(to)),
  );
  const first = firstShown.value;
  const kinds = [
    { label: "Instrument Track", run: () => addInstrumentTrack() },
    { label: "Audio Track", run: addAudioTrack },
  ];
  return (
    <div class="track-heads" onWheel={(event) => view.wheel(event, { x: 0 })}>
      <ul aria-label="Tracks" style={shift}>
        {tracks.value.slice(first, lastShown.value + 1).map((track, row) => (
          <li key={first + row} aria-label={trackName(track)} {...reorder(first + row)}>
            <Header track={track} index={first + row} />
          </li>
        ))}
        {lastShown.value >= tracks.value.length && (
          <Button icon={Plus} label="Add track" onClick={(button) => openMenu(button, kinds)}>
            Add track
          </Button>
        )}
      </ul>
    </div>
  );
}
