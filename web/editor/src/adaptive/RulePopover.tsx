import { Ear } from "lucide-preact";
import type { JSX } from "preact";
import { find, markersOf, nameOf, playable, rules, sectionColor } from "../model/adaptive";
import { exceptionsOf, sections, sectionsOfKind, sourcesOf } from "../model/adaptive";
import type { Rule } from "../model/types";
import type { Fields } from "../protocol";
import { remove, update } from "../server/edits";
import { ruleStates } from "../server/state";
import { Button } from "../ui/Button";
import { optionsOf, Select } from "../ui/fields";
import { Popover, Row } from "../ui/Popover";
import { Conditions } from "./Conditions";
import { hearRule } from "./ruleActions";
import { namedOptions, NumberRow, NumberSetting, QuantumRow, type Editable } from "./settings";

const ENTRIES = {
  start: "at its start",
  sync: "as far in as the last was",
  resume: "where it was left",
};
const FADES = { linear: "Linear", equalPower: "Equal power", exponential: "Exponential" };
const AT_MARKER = "marker:";

function idOf(reference: string | undefined): string | null {
  return find(sections.value, reference)?.id ?? reference ?? null;
}

interface SectionChipsProps {
  label: string;
  none: string;
  references: string[];
  onChange: (ids: (string | null)[] | null) => void;
}

function SectionChips({ label, none, references, onChange }: SectionChipsProps): JSX.Element {
  const chosen = references.map(idOf);
  function toggle(id: string): void {
    const ids = chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id];
    onChange(ids.length > 0 ? ids : null);
  }
  return (
    <div class="chips choices" role="group" aria-label={label}>
      <button class="chip" aria-pressed={chosen.length === 0} onClick={() => onChange(null)}>
        {none}
      </button>
      {playable.value.map((section) => (
        <button
          class="chip clip"
          style={{ "--color": sectionColor(section) }}
          aria-pressed={chosen.includes(section.id)}
          onClick={() => toggle(section.id)}
        >
          {nameOf(section)}
        </button>
      ))}
    </div>
  );
}

function Entry({ item, set }: Editable<Rule>): JSX.Element {
  const destination = find(sections.value, item.to);
  const atMarkers = (destination ? markersOf(destination) : []).flatMap(
    ({ name }): [string, string][] => (name ? [[AT_MARKER + name, `at the marker ${name}`]] : []),
  );
  const entry = item.entry ?? "start";
  return (
    <Select
      label="Entry"
      value={typeof entry === "string" ? entry : AT_MARKER + entry.marker}
      options={[...optionsOf(ENTRIES), ...atMarkers]}
      onChange={(to) =>
        set({ entry: to.startsWith(AT_MARKER) ? { marker: to.slice(AT_MARKER.length) } : to })
      }
    />
  );
}

function OneShot({
  item,
  set,
  field,
}: Editable<Rule> & { field: "segment" | "stinger" }): JSX.Element {
  const [label, kind] =
    field === "segment" ? (["Segment", "transition"] as const) : (["Stinger", field] as const);
  return (
    <Row label={label}>
      <Select
        label={label}
        value={idOf(item[field])}
        options={[[null, "None"], ...namedOptions(sectionsOfKind(kind))]}
        onChange={(id) => set({ [field]: id })}
      />
    </Row>
  );
}

export function RulePopover({ index }: { index: number }): JSX.Element | null {
  const item = rules.value[index];
  if (!item) return null;
  const at = `/adaptive/transitions/${index}`;
  const rule = { item, set: (fields: Fields) => update(at, fields) };
  return (
    <Popover title={`Transition ${index + 1}`} onDelete={() => remove(at)}>
      <Row label="From">
        <SectionChips
          label="From"
          none="Any"
          references={sourcesOf(item)}
          onChange={(from) => rule.set({ from })}
        />
      </Row>
      {(sourcesOf(item).length === 0 || exceptionsOf(item).length > 0) && (
        <Row label="Except">
          <SectionChips
            label="Except"
            none="None"
            references={exceptionsOf(item)}
            onChange={(except) => rule.set({ except })}
          />
        </Row>
      )}
      <Row label="To">
        <Select
          label="To"
          value={idOf(item.to)}
          options={[...namedOptions(playable.value), ["@previous", "The previous section"]]}
          onChange={(to) => rule.set({ to })}
        />
      </Row>
      <Conditions at={at} rule={item} />
      <hr />
      <QuantumRow label="Lands" {...rule} initial="bar" />
      <Row label="Enters">
        <Entry {...rule} />
      </Row>
      <Row label="Fades">
        <NumberSetting
          label="Fade out"
          {...rule}
          field="fadeOutBeats"
          placeholder="auto"
          unit="beats out"
        />
        <NumberSetting
          label="Fade in"
          {...rule}
          field="fadeInBeats"
          placeholder="auto"
          unit="beats in"
        />
      </Row>
      <Row label="Fade curve">
        <Select<string>
          label="Fade curve"
          value={item.fadeCurve ?? "linear"}
          options={optionsOf(FADES)}
          onChange={(fadeCurve) => rule.set({ fadeCurve })}
        />
      </Row>
      <OneShot {...rule} field="segment" />
      <OneShot {...rule} field="stinger" />
      <NumberRow label="Not before" {...rule} field="minDwellBeats" placeholder="0" unit="beats" />
      <hr />
      <div class="row across">
        <small class="grow">{ruleStates.value[index]?.why}</small>
        <Button icon={Ear} label="Hear this seam" class="framed" onClick={() => hearRule(index)}>
          Hear this seam
        </Button>
      </div>
    </Popover>
  );
}
