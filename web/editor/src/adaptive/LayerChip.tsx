import type { JSX } from "preact";
import { find, layerColor, layerOf, layers, MAIN, nameOf } from "../model/adaptive";
import type { Track } from "../model/types";
import { openMenu } from "../ui/Menu";
import { askName } from "../ui/Popover";
import { addLayer, assignLayer } from "./layerActions";

export function LayerChip({ track, index }: { track: Track; index: number }): JSX.Element {
  const layer = layerOf(track);

  function choose(chip: HTMLElement): void {
    const choices = find(layers.value, MAIN.id) ? layers.value : [MAIN, ...layers.value];
    openMenu(chip, [
      ...choices.map((each) => ({
        label: nameOf(each),
        color: layerColor(each),
        checked: each === layer,
        run: () => assignLayer(index, each),
      })),
      "-",
      { label: "New Layer…", run: () => askName(chip, "", (name) => addLayer(name, index)) },
    ]);
  }

  return (
    <button
      class="chip clip"
      style={{ "--color": layerColor(layer) }}
      aria-label={`Layer: ${nameOf(layer)}`}
      title={`Layer: ${nameOf(layer)}`}
      onClick={(event) => choose(event.currentTarget)}
    >
      {nameOf(layer)}
    </button>
  );
}
