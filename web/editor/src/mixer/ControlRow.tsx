import type { JSX } from "preact";
import { fineStep, linear, logarithmic } from "../model/maths";
import { short } from "../model/words";
import type { Control } from "../protocol";
import { Checkbox, NumberField, Select } from "../ui/fields";
import { Slider } from "../ui/Slider";

interface Props {
  control: Control;
  value: number;
  /** The value as a plugin words it. Its number may mean nothing to a user. */
  text?: string;
  onChange: (value: number, gesture?: number) => void;
}

// Many plugins print six decimals, which push the unit out of sight.
function withFewerDigits(text: string): string {
  return text.replace(/\d+\.\d{4,}/, (number) => short(Number(number)));
}

function Input({ control, value, text, onChange }: Props): JSX.Element {
  const { label, min, max } = control;
  if (control.control === "toggle") {
    return <Checkbox label={label} checked={value !== 0} onChange={(on) => onChange(Number(on))} />;
  }
  if (control.control === "choice") {
    const options = control.choices.map((choice, index) => [min + index, choice] as const);
    return <Select label={label} value={value} options={options} onChange={onChange} />;
  }
  return (
    <>
      <Slider
        label={label}
        value={value}
        scale={(control.logarithmic ? logarithmic : linear)(min, max)}
        step={fineStep(control.logarithmic ? value * 10 : max - min)}
        initial={control.default}
        origin={min < 0 ? 0 : undefined}
        onChange={onChange}
      />
      {text === undefined ? (
        <NumberField
          label={`${label} value`}
          value={Number(value.toPrecision(5))}
          min={min}
          max={max}
          unit={control.unit || " "}
          onCommit={(typed) => onChange(typed ?? control.default)}
        />
      ) : (
        <output class="clip" aria-label={`${label} value`} title={text}>
          {withFewerDigits(text)}
        </output>
      )}
    </>
  );
}

/** One entry of an effect's or a plugin's table of parameters. */
export function ControlRow(props: Props): JSX.Element {
  const { label, control } = props.control;
  return (
    <div class="control">
      {control !== "toggle" && (
        <span class="label clip" title={label}>
          {label}
        </span>
      )}
      <Input {...props} />
    </div>
  );
}
