import { Plus, X } from "lucide-preact";
import type { JSX } from "preact";
import { labelsOf, parameterNamed, parameters } from "../model/adaptive";
import { OPERATORS, valueText } from "../model/sentences";
import type { Comparison, Condition, Rule } from "../model/types";
import type { Pointer } from "../protocol";
import { edit, remove, update } from "../server/edits";
import { Button } from "../ui/Button";
import { Checkbox, NumberField, optionsOf, Select } from "../ui/fields";
import { Row } from "../ui/Popover";
import { firstComparison } from "./ruleActions";

function ComparisonFields({ at, item }: { at: Pointer; item: Comparison }): JSX.Element {
  const parameter = parameterNamed(item.parameter);
  const labels = parameter ? labelsOf(parameter) : [];
  const setValue = (value: string | number | null): void => update(at, { value: value ?? 0 });
  return (
    <>
      <Select
        label="Parameter"
        value={item.parameter}
        options={parameters.value.map(({ name }) => [name, name])}
        onChange={(name) => update(at, firstComparison(parameterNamed(name) ?? { name }))}
      />
      <span class="operator">
        <Select
          label="Comparison"
          value={item.op ?? "=="}
          options={optionsOf(OPERATORS)}
          onChange={(op) => update(at, { op })}
        />
      </span>
      {labels.length > 0 ? (
        <Select
          label="Value"
          value={valueText(item.parameter, item.value)}
          options={labels.map((label) => [label, label])}
          onChange={setValue}
        />
      ) : (
        <NumberField label="Value" value={Number(item.value)} onCommit={setValue} />
      )}
    </>
  );
}

export function Conditions({ at, rule }: { at: Pointer; rule: Rule }): JSX.Element {
  const lists = { all: rule.when?.all ?? [], any: rule.when?.any ?? [] };
  const total = lists.all.length + lists.any.length;
  const [parameter] = parameters.value;

  function add(list: keyof Condition): void {
    if (!parameter) return;
    const value = firstComparison(parameter, rule.to);
    // "Or" beside a single comparison means either of the two.
    if (list === "any" && total === 1)
      update(at, { when: { any: [...lists.all, ...lists.any, value] } });
    else edit({ action: "add", at: `${at}/when/${list}`, value });
  }

  // An empty condition is always true, which nobody means by deleting the last comparison.
  function drop(place: Pointer): void {
    if (total === 1) update(at, { when: null });
    else remove(place);
  }

  function lead(list: keyof Condition, index: number): string {
    if (index > 0) return list === "all" ? "and" : "or";
    return list === "any" && lists.all.length > 0 ? "and either" : "When";
  }

  return (
    <>
      {(["all", "any"] as const).flatMap((list) =>
        lists[list].map((item, index) => (
          <Row label={lead(list, index)}>
            <ComparisonFields at={`${at}/when/${list}/${index}`} item={item} />
            <Button
              icon={X}
              label="Delete condition"
              onClick={() => drop(`${at}/when/${list}/${index}`)}
            />
          </Row>
        )),
      )}
      <Row label={total === 0 ? "When" : ""}>
        <Button icon={Plus} label="Add condition" disabled={!parameter} onClick={() => add("all")}>
          {total === 0 ? "Condition" : "And"}
        </Button>
        {total > 0 ? (
          <Button icon={Plus} label="Add alternative" onClick={() => add("any")}>
            Or
          </Button>
        ) : (
          <Checkbox
            label="Always"
            checked={!!rule.when}
            onChange={(on) => update(at, { when: on ? {} : null })}
          />
        )}
      </Row>
    </>
  );
}
