// The controls of the selected instrument or insert.
import { AppWindow, Power, Trash, X } from "lucide-preact";
import type { JSX } from "preact";
import { selectedDevice, sideTab } from "../model/selection";
import { deviceName, trackName, tracks } from "../model/song";
import type { Device } from "../model/types";
import type { Pointer } from "../protocol";
import { call } from "../server/api";
import { edit, update } from "../server/edits";
import { enqueue } from "../server/queue";
import { useAnswer } from "../server/remote";
import { Button } from "../ui/Button";
import { Select, TextField } from "../ui/fields";
import { ControlRow } from "./ControlRow";
import { effectOf, insertName, valueAt } from "./inserts";

interface Props {
  at: Pointer;
  device: Device;
}

function close(): void {
  selectedDevice.value = null;
}

function EffectControls({ at, device }: Props): JSX.Element {
  const values = typeof device.params === "object" ? device.params : {};
  return (
    <>
      {effectOf(device)?.controls.map((control) => (
        <ControlRow
          control={control}
          value={Number(values[control.id] ?? control.default)}
          onChange={(value, gesture) => update(`${at}/params`, { [control.id]: value }, gesture)}
        />
      ))}
    </>
  );
}

function SideChain({ at, device }: Props): JSX.Element {
  const others = tracks.value.flatMap((track, index) =>
    track.id === undefined || at.startsWith(`/tracks/${index}/`)
      ? []
      : [[track.id, trackName(track)] as const],
  );
  return (
    <div class="control">
      <span class="label">Side chain from</span>
      <Select<string | null>
        label="Side chain from"
        value={device.sideChain ?? null}
        options={[[null, "No track"], ...others]}
        onChange={(sideChain) => update(at, { sideChain })}
      />
    </div>
  );
}

function PluginControls({ at, device }: Props): JSX.Element {
  const plugin = useAnswer(() => call("plugin", { at }), [at, device]);
  const openWindow = (): void => enqueue(() => call("plugin", { at, window: true }));
  const set = (id: string, value: number, gesture?: number): void =>
    enqueue(() => call("plugin", { at, set: { [id]: value }, gesture }), gesture?.toString());
  return (
    <>
      {plugin?.hasWindow && (
        <Button icon={AppWindow} label="Open its window" class="framed" onClick={openWindow}>
          Open its window
        </Button>
      )}
      {plugin?.controls.map((control) => (
        <ControlRow
          control={control}
          value={control.value}
          text={control.text}
          onChange={(value, gesture) => set(control.id, value, gesture)}
        />
      ))}
      {plugin && /^\/tracks\/\d+\/inserts\//.test(at) && <SideChain at={at} device={device} />}
    </>
  );
}

function InstrumentControls({ at, device }: Props): JSX.Element {
  return (
    <div class="instrument-controls">
      {device.builtin === "zzfx" && (
        <TextField
          label="ZzFX parameters"
          value={typeof device.params === "string" ? device.params : ""}
          onCommit={(params) => update(at, { params })}
        />
      )}
      <Button
        label="Choose a sound in the browser"
        class="framed"
        onClick={() => (sideTab.value = "browser")}
      />
    </div>
  );
}

export function DevicePanel(): JSX.Element | null {
  const at = selectedDevice.value;
  if (at === null) return null;
  const device = valueAt(at) as Device | undefined;
  const instrument = at.endsWith("/instrument");
  if (!device && !instrument) return null;
  const name = device && !instrument ? insertName(device) : deviceName(device);
  const plugin = device?.plugin && !device.builtin;
  const Controls = plugin ? PluginControls : instrument ? InstrumentControls : EffectControls;
  return (
    <div class="device" role="group" aria-label={`${name} controls`}>
      <header>
        <h2 class="grow clip">{name}</h2>
        {device && !instrument && (
          <>
            <Button
              icon={Power}
              label="Active"
              pressed={!device.bypass}
              onClick={() => update(at, { bypass: !device.bypass })}
            />
            <Button
              icon={Trash}
              label="Remove insert"
              onClick={() => edit({ action: "remove", at }, close)}
            />
          </>
        )}
        <Button icon={X} label="Close" onClick={close} />
      </header>
      <div class="controls">
        <Controls key={at} at={at} device={device ?? {}} />
      </div>
    </div>
  );
}
