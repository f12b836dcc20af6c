import { find, kindOf, labelsOf, parameters, playable, rangeOf, rules } from "../model/adaptive";
import { selectedRule, selectedSection } from "../model/selection";
import type { Comparison, Parameter, Section } from "../model/types";
import type { Fields } from "../protocol";
import { edit } from "../server/edits";
import { command } from "../server/queue";
import { openFloating, type Anchor } from "../ui/floating";
import { advise } from "../ui/notices";
import { RulePopover } from "./RulePopover";

export function openRule(anchor: Anchor, index: number): void {
  selectedRule.value = index;
  openFloating(anchor, <RulePopover index={index} />);
}

export function hearRule(rule: number, from?: string): void {
  command({ command: "seam", rule, from });
}

/** A likely condition on a parameter; a label named like the destination is the likeliest. */
export function firstComparison(parameter: Parameter, destination = ""): Comparison {
  const [min, max] = rangeOf(parameter);
  const labels = labelsOf(parameter);
  const label =
    labels.find((each) => each.toLowerCase() === destination.toLowerCase()) ?? labels.at(-1);
  if (label !== undefined) return { parameter: parameter.name, op: "==", value: label };
  const middle = (min + max) / 2;
  const value = kindOf(parameter) === "discrete" ? Math.ceil(middle) : middle;
  return { parameter: parameter.name, op: ">=", value };
}

export function addRule(anchor: Anchor, source?: Section, destination?: Section): void {
  const from = source ?? find(playable.value, selectedSection.value) ?? playable.value[0];
  const to = destination ?? playable.value.find((section) => section !== from);
  if (!from || !to) return advise("A transition needs two sections", "add another section first");
  const parameter =
    parameters.value.find((each) => kindOf(each) === "labeled") ?? parameters.value[0];
  const value: Fields = { from: [from.id], to: to.id };
  if (parameter) value.when = { all: [firstComparison(parameter, to.id)] };
  edit({ action: "add", at: "/adaptive/transitions", value }, () =>
    openRule(anchor, rules.value.length - 1),
  );
}
