import { computed } from "@preact/signals";
import { Circle, CircleCheck, Flame, Metronome, Package, Pause, Play, Redo2 } from "lucide-preact";
import { Repeat, SkipBack, Square, Undo2, Waypoints, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { adaptive } from "../model/adaptive";
import { fileName } from "../model/paths";
import { loop, song } from "../model/song";
import { update } from "../server/edits";
import {
  adapting,
  clicking,
  info,
  kind,
  now,
  path,
  paused,
  recording,
  sounding,
} from "../server/state";
import { SignatureField } from "../timeline/SignatureField";
import { Button } from "../ui/Button";
import { NumberField } from "../ui/fields";
import { Meter } from "../ui/Meter";
import { applies, commands, type UserCommand } from "./commands";
import { runningJob } from "./jobs";
import { MenuBar } from "./MenuBar";
import { keysText } from "./Shortcuts";

interface Props {
  command: UserCommand;
  icon: LucideIcon;
  pressed?: boolean;
  disabled?: boolean;
  class?: string;
  children?: ComponentChildren;
}

function CommandButton({ command, disabled, ...props }: Props): JSX.Element {
  const keys = keysText(command);
  return (
    <Button
      {...props}
      label={command.label}
      hint={keys ? `${command.label} (${keys})` : command.label}
      disabled={disabled === true || !applies(command)}
      onClick={() => command.run()}
    />
  );
}

const position = computed(() => `${now.value?.bar || 1}.${now.value?.beat || 1}`);
const LEVELS = [0, 1].map((side) => () => now.value?.master[side] ?? 0);

function Timing(): JSX.Element {
  const [at, timing] = kind.value === "song" ? ["", song.value] : ["/adaptive", adaptive.value];
  return (
    <>
      <NumberField
        label="Tempo"
        value={timing?.tempo}
        placeholder="120"
        unit="BPM"
        min={1}
        max={1000}
        onCommit={(tempo) => update(at, { tempo })}
      />
      <SignatureField
        value={timing?.timeSignature}
        placeholder="4/4"
        onCommit={(timeSignature) => update(at, { timeSignature })}
      />
    </>
  );
}

function Transport(): JSX.Element {
  const inSong = kind.value === "song";
  const stops = sounding.value && !paused.value;
  return (
    <div class="transport row" role="toolbar" aria-label="Transport">
      {inSong && <CommandButton command={commands.rewind} icon={SkipBack} />}
      <CommandButton command={commands.play} icon={stops ? Square : Play} pressed={stops} />
      {inSong && (
        <CommandButton
          command={commands.playAdaptively}
          icon={Waypoints}
          pressed={adapting.value}
        />
      )}
      <CommandButton command={commands.pause} icon={Pause} pressed={paused.value} />
      {inSong && (
        <CommandButton
          command={commands.record}
          icon={Circle}
          class="record"
          pressed={recording.value}
        />
      )}
      <div class="display row">
        <output aria-label="Bar and beat" aria-live="off">
          {position}
        </output>
        {kind.value !== "arrangement" && <Timing />}
        <span class="levels">
          {LEVELS.map((level) => (
            <Meter level={level} />
          ))}
        </span>
      </div>
      {inSong && (
        <CommandButton command={commands.loop} icon={Repeat} pressed={loop.value.enabled} />
      )}
      {kind.value !== "arrangement" && (
        <CommandButton command={commands.click} icon={Metronome} pressed={clicking.value} />
      )}
    </div>
  );
}

function Title(): JSX.Element {
  return (
    <span class="title row" title={path.value}>
      <span class="clip">{fileName(path.value)}</span>
      {info.value?.dirty && (
        <i class="dot" role="img" aria-label="Unsaved changes" title="Unsaved changes" />
      )}
    </span>
  );
}

function Tools(): JSX.Element {
  const { undo, redo, bake } = info.value ?? {};
  return (
    <div class="row end">
      <CommandButton command={commands.undo} icon={Undo2} disabled={!undo} />
      <CommandButton command={commands.redo} icon={Redo2} disabled={!redo} />
      {kind.value !== "arrangement" && (
        <CommandButton command={commands.check} icon={CircleCheck}>
          Check
        </CommandButton>
      )}
      <CommandButton command={commands.pack} icon={Package}>
        Pack
      </CommandButton>
      {kind.value === "song" && (
        <CommandButton command={commands.bake} icon={Flame} class="framed">
          {runningJob.value === "bake" ? "Cancel" : "Bake"}
          {bake?.outOfDate && <span class="badge warning">out of date</span>}
        </CommandButton>
      )}
    </div>
  );
}

export function TopBar(): JSX.Element {
  return (
    <header class="top-bar">
      <div class="row">
        <img src="icon.svg" alt="Attacca" />
        <MenuBar />
        <Title />
      </div>
      <Transport />
      <Tools />
    </header>
  );
}
