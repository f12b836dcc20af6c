import { computed, effect, signal } from "@preact/signals";
import { Piano } from "lucide-preact";
import type { JSX } from "preact";
import { currentTrack } from "../model/selection";
import { call } from "../server/api";
import { command, enqueue } from "../server/queue";
import { Button } from "../ui/Button";
import { openMenu } from "../ui/Menu";
import { advise } from "../ui/notices";

const port = signal<string | null>(null);
const track = computed(() => currentTrack.value?.id);

// The port plays whichever track is selected.
effect(() => {
  if (port.value === null || track.value === undefined) return;
  command({ command: "input", track: track.value, port: port.value });
});

export function record(): void {
  if (track.value === undefined) advise("There is no track to record on", "select one");
  else if (port.value === null) advise("There is no MIDI input", "choose one above the piano roll");
  else command({ command: "record", track: track.value });
}

function disconnect(): void {
  port.value = null;
  if (track.value !== undefined) command({ command: "input", track: track.value, port: null });
}

function choosePort(button: HTMLElement): void {
  enqueue(async () => {
    const { ports } = await call("midiPorts", {});
    openMenu(button, [
      { label: "No Input", checked: port.value === null, run: disconnect },
      ...ports.map((name) => ({
        label: name,
        checked: port.value === name,
        run: () => (port.value = name),
      })),
      ports.length === 0 && { label: "No MIDI port was found", disabled: true },
    ]);
  });
}

export function MidiInput(): JSX.Element {
  return (
    <Button icon={Piano} label="MIDI input" class="port" onClick={choosePort}>
      <span class="clip">{port.value ?? "No input"}</span>
    </Button>
  );
}
