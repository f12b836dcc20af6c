import type { JSX } from "preact";
import { defaultOf, kindOf, labelsOf, parameters, rangeOf } from "../model/adaptive";
import type { Parameter } from "../model/types";
import type { Fields } from "../protocol";
import { remove, update } from "../server/edits";
import { optionsOf, Select, TextField } from "../ui/fields";
import { Popover, Row } from "../ui/Popover";
import { NumberRow, NumberSetting, type Editable } from "./settings";

const KINDS = { continuous: "Continuous", discrete: "Discrete", labeled: "Labeled" };

function fieldsOfKind(kind: Parameter["kind"]): Fields {
  const cleared = { min: null, max: null, default: null, labels: null };
  if (kind === "labeled") return { ...cleared, kind, labels: ["Calm", "Combat"], seekSpeed: null };
  return kind === "discrete"
    ? { ...cleared, kind, max: 4, seekSpeed: null }
    : { ...cleared, kind: null };
}

function Labels({ item, set }: Editable<Parameter>): JSX.Element {
  const labels = labelsOf(item);
  const setLabels = (text: string): void => set({ labels: text.split(/\s*,\s*/).filter(Boolean) });
  return (
    <>
      <Row label="Labels">
        <TextField label="Labels" value={labels.join(", ")} onCommit={setLabels} />
      </Row>
      <Row label="Default">
        <Select
          label="Default"
          value={defaultOf(item)}
          options={labels.map((label, each) => [each, label])}
          onChange={(value) => set({ default: value })}
        />
      </Row>
    </>
  );
}

function Range({ item: parameter, set }: Editable<Parameter>): JSX.Element {
  const [min, max] = rangeOf(parameter);
  const item = { min, max, default: defaultOf(parameter) };
  return (
    <>
      <Row label="Range">
        <NumberSetting
          label="Minimum"
          item={item}
          set={set}
          field="min"
          placeholder="0"
          unit="to"
        />
        <NumberSetting label="Maximum" item={item} set={set} field="max" placeholder="1" />
      </Row>
      <NumberRow label="Default" item={item} set={set} field="default" placeholder="0" />
    </>
  );
}

export function ParameterPopover({ index }: { index: number }): JSX.Element | null {
  const item = parameters.value[index];
  if (!item) return null;
  const at = `/adaptive/parameters/${index}`;
  const set = (fields: Fields): void => update(at, fields);
  const kind = kindOf(item);
  return (
    <Popover title="Parameter" onDelete={() => remove(at)}>
      <Row label="Name">
        <TextField label="Name" value={item.name} first onCommit={(name) => set({ name })} />
      </Row>
      <Row label="Kind">
        <Select
          label="Kind"
          value={kind}
          options={optionsOf(KINDS)}
          onChange={(to) => set(fieldsOfKind(to))}
        />
      </Row>
      {kind === "labeled" ? <Labels item={item} set={set} /> : <Range item={item} set={set} />}
      {kind === "continuous" && (
        <NumberRow
          label="Seek speed"
          item={item}
          set={set}
          field="seekSpeed"
          placeholder="jumps"
          unit="a second"
        />
      )}
    </Popover>
  );
}
