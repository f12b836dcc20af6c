// An arrangement project: looping layers, and sections that are sets of them.
import { computed, useComputed } from "@preact/signals";
import { Check, Pin } from "lucide-preact";
import type { JSX } from "preact";
import { Position } from "../adaptive/NowGroup";
import { ProblemList } from "../adaptive/Problems";
import { blend, paletteColor } from "../model/colors";
import { linear } from "../model/maths";
import type { Project, ProjectLayer } from "../model/types";
import { count } from "../model/words";
import { update } from "../server/edits";
import { change, command, enqueue } from "../server/queue";
import { content, currentSection, now, pendingSection, problems, sounding } from "../server/state";
import { Button } from "../ui/Button";
import { NumberField } from "../ui/fields";
import { fill, ink, type Pen } from "../ui/paint";
import { Slider } from "../ui/Slider";
import { Surface, type Size } from "../ui/Surface";

const GAIN = linear(0, 1);
const TEMPO = linear(30, 240);

// A score has the same extension, and no layers.
const project = computed((): Project => ({
  layers: [],
  sections: [],
  initialSection: "",
  ...content.value,
}));
const tempo = computed(() => now.value?.tempo ?? 120);

function drawLoop(pen: Pen, size: Size, layer: ProjectLayer, color: string, on: boolean): void {
  fill(pen, blend(color, ink.ground, on ? 0.14 : 0.04), 0, 0, size.width, size.height);
  const scale = size.width / layer.length;
  for (let beat = 1; beat < layer.length && scale > 5; beat++) {
    fill(pen, ink.line, beat * scale, 0, 1, size.height);
  }
  const notes = layer.events.filter(({ type }) => type === "note");
  const lowest = notes.reduce((low, { note = 0 }) => Math.min(low, note), 127);
  const highest = notes.reduce((high, { note = 0 }) => Math.max(high, note), 0);
  const step = Math.min(4, (size.height - 12) / (highest - lowest + 1));
  for (const { beat, note = 0, duration = 0 } of notes) {
    const y = size.height / 2 + ((lowest + highest) / 2 - note) * step - 1;
    fill(pen, on ? color : ink.dim, beat * scale, y, Math.max(2, duration * scale - 2), 3);
  }
}

function Membership({ layer, index }: { layer: string; index: number }): JSX.Element | null {
  const section = project.value.sections[index];
  if (!section) return null;
  const member = section.layers.includes(layer);
  const layers = member
    ? section.layers.filter((name) => name !== layer)
    : [...section.layers, layer];
  return (
    <button
      class="member"
      aria-label={`${layer} in ${section.name}`}
      aria-pressed={member}
      onClick={() => update(`/sections/${index}`, { layers })}
    >
      {member && <Check />}
    </button>
  );
}

function LayerRow({ layer, index }: { layer: ProjectLayer; index: number }): JSX.Element {
  const { name } = layer;
  const live = useComputed(() => now.value?.layers.find(({ id }) => id === name));
  const on = useComputed(() => live.value?.on).value ?? false;
  const gain = useComputed(() => live.value?.gain).value ?? layer.gain ?? 1;
  const color = paletteColor(index);
  return (
    <tr aria-label={name} style={{ "--color": color }}>
      <th scope="row">
        <div class="row">
          <button
            class="switch"
            role="switch"
            aria-label={name}
            aria-checked={on}
            onClick={() => command({ command: "layer", layer: name, on: !on })}
          />
          <span class="grow">
            <strong class="clip">{name}</strong>
            <small>{count(layer.length, "beat")}</small>
          </span>
        </div>
      </th>
      <td class="gain">
        <div class="row">
          <Slider
            label={`Gain of ${name}`}
            value={gain}
            scale={GAIN}
            step={0.01}
            initial={layer.gain ?? 1}
            onChange={(to) => command({ command: "layer", layer: name, gain: to }, `gain ${name}`)}
          />
          <output>{Math.round(gain * 100)}%</output>
        </div>
      </td>
      <td class="loop">
        <div class="canvas-area">
          <Surface
            label={`Notes of ${name}`}
            draw={(pen, size) => drawLoop(pen, size, layer, color, on)}
          />
        </div>
      </td>
      {project.value.sections.map((_, each) => (
        <td>
          <Membership layer={name} index={each} />
        </td>
      ))}
    </tr>
  );
}

function SectionButton({ name }: { name: string }): JSX.Element {
  return (
    <button
      class="node"
      aria-label={`Switch to ${name}`}
      aria-current={currentSection.value === name}
      data-pending={pendingSection.value === name || undefined}
      onClick={() => command(() => ({ command: sounding.value ? "goto" : "play", section: name }))}
    >
      <span class="grow">
        <strong class="clip">{name}</strong>
        {project.value.initialSection === name && <small>start</small>}
      </span>
    </button>
  );
}

function setTempo(bpm: number | null): void {
  if (bpm !== null) command({ command: "tempo", bpm }, "tempo");
}

export function ProjectView(): JSX.Element {
  const { layers, sections, tempoMap } = project.value;
  return (
    <section class="project" aria-label="Arrangement project">
      <header class="row">
        <Position />
        <span class="label">Tempo</span>
        <Slider
          label="Tempo"
          value={tempo.value}
          scale={TEMPO}
          step={1}
          initial={tempoMap?.[0]?.bpm ?? 120}
          onChange={setTempo}
        />
        <NumberField
          label="Tempo in BPM"
          value={Number(tempo.value.toFixed(2))}
          min={1}
          max={1000}
          unit="BPM"
          onCommit={setTempo}
        />
        <Button
          icon={Pin}
          label="Keep as the definition"
          hint="Stores the section, layers, gains and tempo that you hear"
          class="primary"
          onClick={() => enqueue(() => change("keep", {}))}
        >
          Keep as the definition
        </Button>
      </header>
      {layers.length === 0 && (
        <p class="empty">This is a score: it plays, but has no layers to arrange.</p>
      )}
      <table hidden={layers.length === 0}>
        <thead>
          <tr>
            <th>Layer</th>
            <th>Gain</th>
            <th>Loop</th>
            {sections.map(({ name }) => (
              <th>
                <SectionButton name={name} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {layers.map((layer, index) => (
            <LayerRow key={layer.name} layer={layer} index={index} />
          ))}
        </tbody>
      </table>
      <ProblemList problems={problems.value} />
    </section>
  );
}
