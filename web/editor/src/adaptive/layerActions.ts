import { curves, kindOf, layers, parameters, rangeOf, writtenLayers } from "../model/adaptive";
import { paletteColor } from "../model/colors";
import { SILENCE_DB } from "../model/maths";
import { bottomTab, selectedCurve } from "../model/selection";
import type { CurvePoint, Layer, Parameter } from "../model/types";
import { idFor } from "../model/words";
import type { Action, Fields, Pointer } from "../protocol";
import { edit, together } from "../server/edits";
import { kind } from "../server/state";
import type { MenuItem } from "../ui/Menu";

const LAYERS = "/adaptive/layers";

/** Writes down the layers that the file only implied, so that each has a pointer. */
function spellOut(): Action[] {
  const values = layers.value.filter((layer) => !writtenLayers.value.includes(layer));
  return values.length > 0 ? [{ action: "add", at: LAYERS, values, index: 0 }] : [];
}

function pointerOf(layer: Layer): Pointer {
  return `${LAYERS}/${layers.value.findIndex(({ id }) => id === layer.id)}`;
}

function change(layer: Layer, fields: Fields): Action[] {
  return [...spellOut(), { action: "update", at: pointerOf(layer), fields }];
}

function assign(track: number, layer: string): Action {
  return { action: "update", at: `/tracks/${track}`, fields: { layer } };
}

export function assignLayer(track: number, layer: Layer): void {
  edit({ ...assign(track, layer.id), label: "Assign layer" });
}

export function updateLayer(layer: Layer, fields: Fields): void {
  edit(() => together("Change layer", change(layer, fields)));
}

export function removeLayer(layer: Layer): void {
  edit(() => together("Delete layer", [...spellOut(), { action: "remove", at: pointerOf(layer) }]));
}

/** With a track, that is put in the new layer in the same undo step. */
export function addLayer(name: string, track?: number): void {
  edit(() => {
    const id = idFor(name, layers.value);
    const inManifest = kind.value === "manifest";
    const color = paletteColor((inManifest ? layers : writtenLayers).value.length);
    const actions = inManifest ? spellOut() : [];
    actions.push({ action: "add", at: LAYERS, value: { id, name, color } });
    if (track !== undefined) actions.push(assign(track, id));
    return together("Add layer", actions);
  });
}

export function openCurve(index: number): void {
  selectedCurve.value = index;
  bottomTab.value = "curves";
}

// A new curve brings its layer in as the parameter rises.
function firstPoints(layer: Layer, parameter: Parameter, target: string): CurvePoint[] {
  const [min, max] = rangeOf(parameter);
  const cutoffs = layer.filter === "highpass" ? ([2000, 20] as const) : ([400, 20000] as const);
  const [out, full] = target === "cutoff" ? cutoffs : [SILENCE_DB, 0];
  const last = kindOf(parameter) === "continuous" ? max : min + 1;
  return [
    [min, out],
    [last, full],
  ];
}

function addCurve(layer: Layer, parameter: Parameter, target: "volume" | "cutoff"): void {
  edit(
    () => {
      const points = firstPoints(layer, parameter, target);
      const unfiltered = target === "cutoff" && (layer.filter ?? "none") === "none";
      const actions = unfiltered ? change(layer, { filter: "lowpass" }) : [];
      if (parameters.value.length === 0) {
        actions.push({ action: "add", at: "/adaptive/parameters", value: parameter });
      }
      const value = { layer: layer.id, target, parameter: parameter.name, points };
      return together("Add curve", [...actions, { action: "add", at: "/adaptive/curves", value }]);
    },
    () => openCurve(curves.value.length - 1),
  );
}

export function curveMenu(layer: Layer): MenuItem[] {
  const choices =
    parameters.value.length > 0 ? parameters.value : [{ name: "intensity", default: 1 }];
  return choices.flatMap((parameter) => [
    { label: `Volume ← ${parameter.name}`, run: () => addCurve(layer, parameter, "volume") },
    { label: `Cutoff ← ${parameter.name}`, run: () => addCurve(layer, parameter, "cutoff") },
  ]);
}
