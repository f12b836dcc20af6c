import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { PALETTE } from "../model/colors";
import { clamp } from "../model/maths";
import { enqueue } from "../server/queue";

interface TextProps {
  label: string;
  value: string;
  placeholder?: string;
  class?: string;
  /** Takes the focus when its popover opens. */
  first?: boolean;
  onCommit: (text: string) => unknown;
}

/** Commits on Enter or on losing the focus. What was typed shows until the server has answered. */
export function TextField(props: TextProps): JSX.Element {
  const [draft, setDraft] = useState<string | null>(null);
  const typed = useRef<string | null>(null);

  function commit(): void {
    const text = typed.current;
    typed.current = null;
    if (text === null) return;
    props.onCommit(text.trim());
    enqueue(() => setDraft(typed.current));
  }

  return (
    <input
      class={`field ${props.class ?? ""}`}
      aria-label={props.label}
      placeholder={props.placeholder}
      spellcheck={false}
      data-first={props.first}
      value={draft ?? props.value}
      onInput={(event) => setDraft((typed.current = event.currentTarget.value))}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key === "Escape") setDraft((typed.current = null));
        if (event.key === "Enter") {
          event.preventDefault(); // or it would also press the button that gets the focus back
          commit();
        }
        // Outside a form, the keys go back to being shortcuts.
        const done = event.key === "Enter" || event.key === "Escape";
        if (done && !event.currentTarget.closest(".floating, dialog")) event.currentTarget.blur();
      }}
    />
  );
}

interface NumberProps {
  label: string;
  value: number | null | undefined;
  min?: number;
  max?: number;
  whole?: boolean;
  unit?: string;
  placeholder?: string;
  /** Gets null when the field is emptied. */
  onCommit: (value: number | null) => void;
}

export function NumberField(props: NumberProps): JSX.Element {
  function commit(text: string): void {
    const value = Number(text.replace(",", ".").replace("−", "-"));
    if (text === "") props.onCommit(null);
    else if (Number.isFinite(value)) {
      const kept = clamp(value, props.min ?? -Infinity, props.max ?? Infinity);
      props.onCommit(props.whole ? Math.round(kept) : kept);
    }
  }
  const text = typeof props.value === "number" ? String(Number(props.value.toPrecision(9))) : "";
  return (
    <>
      <TextField {...props} class="number" value={text} onCommit={commit} />
      {props.unit && <span class="unit">{props.unit}</span>}
    </>
  );
}

interface SelectProps<Value> {
  label: string;
  value: Value;
  options: (readonly [Value, string])[];
  onChange: (value: Value) => void;
}

/** A value that is not among the options, such as a broken reference, is shown as it is. */
export function Select<Value extends string | number | null>(
  props: SelectProps<Value>,
): JSX.Element {
  const index = props.options.findIndex(([value]) => value === props.value);
  return (
    <select
      class="field"
      aria-label={props.label}
      title={props.label}
      value={index}
      onChange={(event) => {
        const option = props.options[Number(event.currentTarget.value)];
        if (option) props.onChange(option[0]);
      }}
    >
      {index < 0 && <option value={-1}>{props.value}</option>}
      {props.options.map(([, text], each) => (
        <option value={each}>{text}</option>
      ))}
    </select>
  );
}

export function optionsOf<Key extends string>(texts: Record<Key, string>): [Key, string][] {
  return Object.entries(texts) as [Key, string][];
}

interface CheckProps {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Checkbox({ label, checked, onChange }: CheckProps): JSX.Element {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={checked}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

export function Swatches(props: { value: string; onChange: (color: string) => void }): JSX.Element {
  return (
    <>
      {PALETTE.map((color, index) => (
        <button
          class="swatch"
          style={{ "--color": color }}
          aria-label={`Colour ${index + 1}`}
          aria-pressed={color === props.value}
          onClick={() => props.onChange(color)}
        />
      ))}
    </>
  );
}
