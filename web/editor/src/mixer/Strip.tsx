import { Plus } from "lucide-preact";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { LayerChip } from "../adaptive/LayerChip";
import { selectTrack } from "../arrange/trackActions";
import { colorOf } from "../model/colors";
import { linear } from "../model/maths";
import { selectedDevice, selectedTrack } from "../model/selection";
import { deviceName, trackName } from "../model/song";
import type { Channel, Track } from "../model/types";
import { decibelText } from "../model/words";
import type { Pointer } from "../protocol";
import { edit, update } from "../server/edits";
import { catalog } from "../server/remote";
import { now } from "../server/state";
import { Button } from "../ui/Button";
import { TextField } from "../ui/fields";
import { openMenu } from "../ui/Menu";
import { LEVEL_SCALE, Meter } from "../ui/Meter";
import { useReorder } from "../ui/reorder";
import { Slider } from "../ui/Slider";
import { addInsert, insertName } from "./inserts";
import { MuteSolo } from "./MuteSolo";

const PAN_SCALE = linear(-1, 1);

function Slot(props: { at: Pointer; name: string; class: string }): JSX.Element {
  const open = selectedDevice.value === props.at;
  return (
    <Button
      label={props.name}
      class={`slot ${props.class}`}
      pressed={open}
      onClick={() => (selectedDevice.value = open ? null : props.at)}
    >
      <span class="clip">{props.name}</span>
    </Button>
  );
}

function Inserts({ channel, at }: { channel: Channel; at: Pointer }): JSX.Element {
  const reorder = useReorder((from, to) =>
    edit(
      { action: "reorder", at: `${at}/inserts/${from}`, to },
      () => (selectedDevice.value = null),
    ),
  );
  const effects = catalog()?.effects ?? [];
  const items = effects.map((effect) => ({ label: effect.name, run: () => addInsert(at, effect) }));
  return (
    <ul class="inserts">
      {channel.inserts?.map((insert, index) => (
        <li {...reorder(index)}>
          <Slot
            at={`${at}/inserts/${index}`}
            name={insertName(insert)}
            class={insert.bypass ? "bypassed" : ""}
          />
        </li>
      ))}
      <Button
        icon={Plus}
        label="Add insert"
        class="slot add"
        disabled={items.length === 0}
        onClick={(button) => openMenu(button, items)}
      />
    </ul>
  );
}

/** `track` is absent for the master. */
function Fader(props: { channel: Channel; at: Pointer; track?: number }): JSX.Element {
  const { at, track } = props;
  const volume = props.channel.volumeDb ?? 0;
  const levels = useMemo(
    () =>
      [0, 1].map(
        (side) => () =>
          (track === undefined ? now.value?.master : now.value?.tracks[track])?.[side] ?? 0,
      ),
    [track],
  );
  function type(text: string): void {
    const volumeDb = Number(text.replace("−", "-").replace(",", "."));
    if (Number.isFinite(volumeDb)) update(at, { volumeDb });
  }
  return (
    <div class="fader" style={{ "--unity": LEVEL_SCALE.toUnit(0) }}>
      <Slider
        label="Volume"
        vertical
        value={volume}
        scale={LEVEL_SCALE}
        step={0.1}
        initial={0}
        onChange={(volumeDb, gesture) => update(at, { volumeDb }, gesture)}
      />
      {levels.map((level) => (
        <Meter level={level} vertical />
      ))}
      <TextField
        label="Volume in dB"
        class="number bare"
        value={decibelText(volume)}
        onCommit={type}
      />
    </div>
  );
}

export function TrackStrip({ track, index }: { track: Track; index: number }): JSX.Element {
  const at = `/tracks/${index}`;
  const pan = track.pan ?? 0;
  return (
    <div
      class="strip"
      role="group"
      aria-label={trackName(track)}
      aria-current={selectedTrack.value === index}
      style={{ "--color": colorOf(track, index) }}
      onPointerDown={() => selectedTrack.value !== index && selectTrack(index)}
    >
      <strong class="clip">{trackName(track)}</strong>
      <div class="devices">
        {track.kind !== "audio" && (
          <Slot at={`${at}/instrument`} name={deviceName(track.instrument)} class="instrument" />
        )}
        <Inserts channel={track} at={at} />
      </div>
      <Fader channel={track} at={at} track={index} />
      <div class="pan">
        <Slider
          label="Pan"
          value={pan}
          scale={PAN_SCALE}
          step={0.01}
          initial={0}
          origin={0}
          onChange={(to, gesture) => update(at, { pan: to }, gesture)}
        />
        <small>
          {pan === 0 ? "C" : `${pan < 0 ? "L" : "R"}${Math.round(Math.abs(pan) * 100)}`}
        </small>
      </div>
      <footer>
        <LayerChip track={track} index={index} />
        <MuteSolo track={track} index={index} />
      </footer>
    </div>
  );
}

export function MasterStrip({ master }: { master: Channel }): JSX.Element {
  return (
    <div class="strip master" role="group" aria-label="Master">
      <strong>Master</strong>
      <div class="devices">
        <Inserts channel={master} at="/master" />
      </div>
      <Fader channel={master} at="/master" />
    </div>
  );
}
