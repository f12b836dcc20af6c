import { signal } from "@preact/signals";
import { Volume2, VolumeX } from "lucide-preact";
import type { JSX } from "preact";
import { command } from "../server/queue";
import { openings, target } from "../server/state";
import { Button } from "../ui/Button";

// A player reports only a layer's whole gain, which a curve may also have taken to silence.
const muted = signal<string[]>([]);

/** Silences a layer for listening only: the document does not change. */
export function LayerSwitch({ id }: { id: string }): JSX.Element {
  const key = JSON.stringify([openings.value, target.value, id]);
  const off = muted.value.includes(key);
  function toggle(): void {
    muted.value = off ? muted.value.filter((other) => other !== key) : [...muted.value, key];
    command({ command: "layer", layer: id, on: off });
  }
  return (
    <Button icon={off ? VolumeX : Volume2} label="Mute layer" pressed={off} onClick={toggle} />
  );
}
