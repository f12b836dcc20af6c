// Rules and sections in words.
import type { Now, Quantum } from "../protocol";
import { labelsOf, loopsForever, parameterNamed, sectionName } from "./adaptive";
import { exceptionsOf, sourcesOf, startSection, successors } from "./adaptive";
import { barAt } from "./meter";
import type { Comparison, Operator, Rule, Section } from "./types";
import { count, short } from "./words";

export const OPERATORS: Record<Operator, string> = {
  "==": "=",
  "!=": "≠",
  "<": "<",
  "<=": "≤",
  ">": ">",
  ">=": "≥",
};

export const QUANTA: Record<Quantum, string> = {
  immediate: "at once",
  beat: "next beat",
  bar: "next bar",
  bars: "every few bars",
  sectionEnd: "section end",
  exitMarker: "exit marker",
};

export function quantumText(quantum: Quantum, every = 1): string {
  return quantum === "bars" ? `every ${count(every, "bar")}` : QUANTA[quantum];
}

export function valueText(name: string, value: number | string): string {
  if (typeof value === "string") return value;
  const parameter = parameterNamed(name);
  return (parameter && labelsOf(parameter)[value]) ?? short(value);
}

function comparisonText({ parameter, op, value }: Comparison): string {
  return `${parameter} ${OPERATORS[op ?? "=="]} ${valueText(parameter, value)}`;
}

export function conditionText({ when }: Rule): string {
  if (!when) return "on goto";
  const all = (when.all ?? []).map(comparisonText);
  const any = (when.any ?? []).map(comparisonText);
  const either = any.join(" or ");
  if (any.length > 0) all.push(all.length > 0 && any.length > 1 ? `(${either})` : either);
  return all.length > 0 ? `when ${all.join(" and ")}` : "always";
}

export function routeText(rule: Rule): string {
  const from = sourcesOf(rule).map(sectionName).join(", ") || "Any";
  const except = exceptionsOf(rule).map(sectionName).join(", ");
  return `${from}${except && ` except ${except}`} → ${sectionName(rule.to)}`;
}

export function mannerText(rule: Rule): string {
  const { entry, fadeOutBeats, fadeInBeats, segment, stinger } = rule;
  const entered = typeof entry === "object" ? `at ${entry.marker}` : entry;
  return [
    conditionText(rule),
    quantumText(rule.quantize ?? "bar", rule.every),
    entry && entry !== "start" && entered,
    fadeOutBeats && `fade ${count(fadeOutBeats, "beat")}`,
    fadeInBeats && `fade in ${count(fadeInBeats, "beat")}`,
    segment && `via ${sectionName(segment)}`,
    stinger && `with ${sectionName(stinger)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** What a section does at its end, as a sign. */
export function endingText(section: Section): string {
  if (section.kind === "stinger") return "✦";
  if (section.kind === "transition") return "⇢";
  if (loopsForever(section)) return "⟲";
  const next = successors(section).map(sectionName).join(" / ");
  return `${section.loopCount ? `×${section.loopCount} ` : ""}${next ? `→ ${next}` : "■"}`;
}

/** The same in words, after "start" if the music starts with it. */
export function flowText(section: Section): string {
  const sign = endingText(section);
  const words: Record<string, string> = {
    "✦": "stinger",
    "⇢": "transition",
    "⟲": "loops",
    "■": "ends",
  };
  return `${section === startSection.value ? "start · " : ""}${words[sign] ?? sign.replace("→", "then")}`;
}

export function pendingText(pending: NonNullable<Now["pending"]>): string {
  return [
    `→ ${pending.section === null ? "Stop" : sectionName(pending.section)}`,
    pending.tick !== null && `bar ${barAt(pending.tick).number}`,
    pending.seconds === null ? "waiting" : `${pending.seconds.toFixed(1)} s`,
  ]
    .filter(Boolean)
    .join(" · ");
}
