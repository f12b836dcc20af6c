import { useComputed } from "@preact/signals";
import { Minus, Pin, Plus, RotateCcw } from "lucide-preact";
import type { JSX } from "preact";
import { defaultOf, kindOf, labelsOf, parameters, rangeOf } from "../model/adaptive";
import { fineStep, linear, roundTo } from "../model/maths";
import type { Parameter } from "../model/types";
import { freeName, short } from "../model/words";
import { edit, update } from "../server/edits";
import { command } from "../server/queue";
import { now } from "../server/state";
import { Button } from "../ui/Button";
import { Select } from "../ui/fields";
import { openFloating, type Anchor } from "../ui/floating";
import { Group } from "../ui/Group";
import { Slider } from "../ui/Slider";
import { ParameterPopover } from "./ParameterPopover";

const BADGES = { continuous: "range", discrete: "steps", labeled: "labels" };

function open(anchor: Anchor, index: number): void {
  openFloating(anchor, <ParameterPopover index={index} />);
}

function add(button: HTMLElement): void {
  const taken = parameters.value.map(({ name }) => name);
  const name = taken.length === 0 ? "intensity" : freeName("parameter", taken, "");
  edit({ action: "add", at: "/adaptive/parameters", value: { name } }, () =>
    open(button, taken.length),
  );
}

interface ControlProps {
  parameter: Parameter;
  target: number;
  value: number;
}

function Audition({ parameter, target, value }: ControlProps): JSX.Element {
  const { name } = parameter;
  const [min, max] = rangeOf(parameter);
  const set = (to: number): void =>
    command({ command: "set", parameter: name, value: to }, `set ${name}`);
  switch (kindOf(parameter)) {
    case "labeled": {
      const options = labelsOf(parameter).map((label, index) => [index, label] as const);
      return <Select label={name} value={target} options={options} onChange={set} />;
    }
    case "discrete":
      return (
        <span class="stepper">
          <Button
            icon={Minus}
            label={`Lower ${name}`}
            disabled={target <= min}
            onClick={() => set(target - 1)}
          />
          <output>{target}</output>
          <Button
            icon={Plus}
            label={`Raise ${name}`}
            disabled={target >= max}
            onClick={() => set(target + 1)}
          />
        </span>
      );
    case "continuous":
      return (
        <>
          <Slider
            label={name}
            value={target}
            ghost={value === target ? undefined : value}
            scale={linear(min, max)}
            step={fineStep(max - min)}
            initial={defaultOf(parameter)}
            onChange={set}
          />
          <output>{short(roundTo(target, fineStep(max - min)))}</output>
        </>
      );
  }
}

// The player holds single floats.
function tidy(value: number): number {
  return Number(value.toPrecision(7));
}

function ParameterRow({ parameter, index }: { parameter: Parameter; index: number }): JSX.Element {
  const live = (field: "target" | "value"): number | undefined =>
    now.value?.parameters.find(({ name }) => name === parameter.name)?.[field];
  const initial = defaultOf(parameter);
  const target = tidy(useComputed(() => live("target")).value ?? initial);
  const value = tidy(useComputed(() => live("value")).value ?? initial);
  return (
    <li class="parameter row" aria-label={parameter.name}>
      <button class="name" onClick={(event) => open(event.currentTarget, index)}>
        <span class="clip">{parameter.name}</span>
        <span class="badge">{BADGES[kindOf(parameter)]}</span>
      </button>
      <Audition parameter={parameter} target={target} value={value} />
      <Button
        icon={Pin}
        label="Set as Default"
        disabled={target === tidy(initial)}
        onClick={() => update(`/adaptive/parameters/${index}`, { default: target })}
      />
    </li>
  );
}

export function Parameters(): JSX.Element {
  return (
    <Group
      title="Parameters"
      count={parameters.value.length}
      hint="Parameters are what the game sets, such as intensity."
      tools={
        <>
          <Button
            icon={RotateCcw}
            label="Reset All"
            onClick={() => command({ command: "reset" })}
          />
          <Button icon={Plus} label="Add parameter" onClick={add} />
        </>
      }
    >
      <ul>
        {parameters.value.map((parameter, index) => (
          <ParameterRow key={parameter.name} parameter={parameter} index={index} />
        ))}
      </ul>
    </Group>
  );
}
