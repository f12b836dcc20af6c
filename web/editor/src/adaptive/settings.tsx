// Form rows that the popovers share.
import type { JSX } from "preact";
import { nameOf } from "../model/adaptive";
import { QUANTA } from "../model/sentences";
import type { Fields, Quantum } from "../protocol";
import { NumberField, optionsOf, Select } from "../ui/fields";
import { Row } from "../ui/Popover";

/** An item of the document, and how to change its fields. */
export interface Editable<Item> {
  item: Item;
  set: (fields: Fields) => void;
}

interface NumberProps<Field extends string> extends Editable<
  Partial<Record<NoInfer<Field>, number>>
> {
  label: string;
  field: Field;
  placeholder: string;
  unit?: string;
  whole?: boolean;
}

/** Emptying it brings the default back, which the placeholder shows. */
export function NumberSetting<Field extends string>(props: NumberProps<Field>): JSX.Element {
  const { item, field, set } = props;
  return (
    <NumberField {...props} value={item[field]} onCommit={(value) => set({ [field]: value })} />
  );
}

export function NumberRow<Field extends string>(props: NumberProps<Field>): JSX.Element {
  return (
    <Row label={props.label}>
      <NumberSetting<Field> {...props} />
    </Row>
  );
}

interface QuantumProps extends Editable<{ quantize?: Quantum; every?: number }> {
  label: string;
  initial: Quantum;
  without?: Quantum[];
}

export function QuantumRow({ label, item, set, initial, without }: QuantumProps): JSX.Element {
  const quantum = item.quantize ?? initial;
  return (
    <Row label={label}>
      <Select
        label={label}
        value={quantum}
        options={optionsOf(QUANTA).filter(([value]) => !without?.includes(value))}
        onChange={(quantize) => set({ quantize, every: quantize === "bars" ? 2 : null })}
      />
      {quantum === "bars" && (
        <NumberSetting
          label="Every"
          item={item}
          set={set}
          field="every"
          placeholder="1"
          unit="bars"
          whole
        />
      )}
    </Row>
  );
}

export function namedOptions(items: { id: string; name?: string }[]): [string | null, string][] {
  return items.map((item) => [item.id, nameOf(item)]);
}
