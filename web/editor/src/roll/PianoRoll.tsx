import { computed } from "@preact/signals";
import { Magnet, Maximize, MousePointer2, Pencil } from "lucide-preact";
import type { JSX } from "preact";
import { focus, openClip } from "../model/selection";
import { SNAPS } from "../timeline/grid";
import { Playhead, Scrollbar } from "../timeline/Overlays";
import { Ruler } from "../timeline/Ruler";
import { Button } from "../ui/Button";
import { Select } from "../ui/fields";
import { Surface } from "../ui/Surface";
import { AudioClip } from "./AudioClip";
import { drawKeys, drawRoll, drawVelocities } from "./drawRoll";
import { MidiInput } from "./MidiInput";
import { quantize } from "./noteActions";
import { noteGestures, pressKey, pressVelocity } from "./noteGestures";
import { fitClip, resized, snap, tool, view } from "./view";

const shows = computed(() => openClip.value && (openClip.value.file ? "audio" : "notes"));

export function PianoRollTools(): JSX.Element {
  return (
    <>
      <Button
        icon={MousePointer2}
        label="Select"
        hint="Select (V): double-click to add or remove a note"
        pressed={tool.value === "select"}
        onClick={() => (tool.value = "select")}
      />
      <Button
        icon={Pencil}
        label="Draw"
        hint="Draw (D): click or drag to add a note"
        pressed={tool.value === "draw"}
        onClick={() => (tool.value = "draw")}
      />
      <Magnet />
      <Select
        label="Grid"
        value={snap.value}
        options={SNAPS}
        onChange={(to) => (snap.value = to)}
      />
      <Button
        label="Quantize"
        hint="Quantize (Q)"
        disabled={shows.value !== "notes"}
        onClick={quantize}
      />
      <Button icon={Maximize} label="Zoom to the clip" onClick={fitClip} />
      <MidiInput />
    </>
  );
}

export function PianoRoll(): JSX.Element {
  if (shows.value === "audio") return <AudioClip />;
  if (!shows.value)
    return <p class="empty">Select a clip, or double-click a track’s lane to make one.</p>;
  return (
    <section class="roll" aria-label="Piano roll" onPointerDown={() => (focus.value = "notes")}>
      <span />
      <Ruler label="Clip ruler" view={view} snap={snap.value} />
      <div class="keys">
        <Surface label="Keys" draw={drawKeys} press={pressKey} wheel={view.wheel} />
      </div>
      <div class="canvas-area">
        <Surface
          label="Notes"
          draw={drawRoll}
          wheel={view.wheel}
          resized={resized}
          {...noteGestures}
        />
        <Scrollbar view={view} axis="x" />
        <Scrollbar view={view} axis="y" />
      </div>
      <small class="velocities">Velocity</small>
      <div class="velocities">
        <Surface
          label="Velocities"
          draw={drawVelocities}
          press={pressVelocity}
          wheel={view.wheel}
        />
      </div>
      <Playhead view={view} />
    </section>
  );
}
