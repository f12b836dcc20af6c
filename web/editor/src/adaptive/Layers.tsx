import { Plus } from "lucide-preact";
import type { JSX } from "preact";
import { useCallback } from "preact/hooks";
import {
  curves,
  find,
  layerColor,
  layerOf,
  layers,
  nameOf,
  writtenLayers,
} from "../model/adaptive";
import { bottomTab, selectedCurve } from "../model/selection";
import { trackName, tracks } from "../model/song";
import type { Layer } from "../model/types";
import { count } from "../model/words";
import type { Fields } from "../protocol";
import { kind, now } from "../server/state";
import { Button } from "../ui/Button";
import { optionsOf, Select, Swatches, TextField } from "../ui/fields";
import { openFloating } from "../ui/floating";
import { Group } from "../ui/Group";
import { openMenu } from "../ui/Menu";
import { Meter } from "../ui/Meter";
import { askName, Popover, Row } from "../ui/Popover";
import { addLayer, curveMenu, openCurve, removeLayer, updateLayer } from "./layerActions";
import { LayerSwitch } from "./LayerSwitch";
import { NumberRow, QuantumRow } from "./settings";

const FILTERS = { none: "None", lowpass: "Low-pass", highpass: "High-pass" };

function LayerPopover({ id }: { id: string }): JSX.Element | null {
  const layer = find(layers.value, id);
  if (!layer) return null;
  const set = (fields: Fields): void => updateLayer(layer, fields);
  const removable = kind.value === "manifest" || writtenLayers.value.includes(layer);
  return (
    <Popover title="Layer" onDelete={removable ? () => removeLayer(layer) : undefined}>
      <Row label="Name">
        <TextField label="Name" value={nameOf(layer)} onCommit={(name) => set({ name })} />
      </Row>
      <Row label="Colour">
        <Swatches value={layerColor(layer)} onChange={(color) => set({ color })} />
      </Row>
      <Row label="Filter">
        <Select
          label="Filter"
          value={layer.filter ?? "none"}
          options={optionsOf(FILTERS)}
          onChange={(filter) => set({ filter })}
        />
      </Row>
      <QuantumRow label="Volume moves" item={layer} set={set} initial="immediate" />
      <NumberRow
        label="Over"
        item={layer}
        set={set}
        field="fadeBeats"
        placeholder="0"
        unit="beats"
      />
    </Popover>
  );
}

function LayerRow({ layer }: { layer: Layer }): JSX.Element {
  const { id } = layer;
  const gain = useCallback(() => now.value?.layers.find((each) => each.id === id)?.gain ?? 0, [id]);
  const held = tracks.value.filter((track) => layerOf(track) === layer).map(trackName);
  const chips = curves.value.map(
    (curve, index) =>
      find(layers.value, curve.layer) === layer && (
        <button
          class="chip clip"
          aria-pressed={bottomTab.value === "curves" && selectedCurve.value === index}
          onClick={() => openCurve(index)}
        >
          {curve.target === "cutoff" ? "cutoff" : "vol"} ← {curve.parameter}
        </button>
      ),
  );
  return (
    <li class="layer" aria-label={nameOf(layer)} style={{ "--color": layerColor(layer) }}>
      <div class="row">
        <button
          class="name grow"
          title={held.join(", ")}
          onClick={(event) => openFloating(event.currentTarget, <LayerPopover id={id} />)}
        >
          <i class="dot" />
          <span class="clip">{nameOf(layer)}</span>
          {kind.value === "song" && <small>{count(held.length, "track")}</small>}
        </button>
        <Meter level={gain} />
        <LayerSwitch id={id} />
        <Button
          icon={Plus}
          label="Add curve"
          onClick={(button) => openMenu(button, curveMenu(layer))}
        >
          Curve
        </Button>
      </div>
      {chips.some(Boolean) && <div class="chips">{chips}</div>}
    </li>
  );
}

export function Layers(): JSX.Element {
  return (
    <Group
      title="Layers"
      count={layers.value.length}
      hint="Layers are the parts that a game fades in and out."
      tools={
        <Button icon={Plus} label="Add layer" onClick={(button) => askName(button, "", addLayer)} />
      }
    >
      <ul>
        {layers.value.map((layer) => (
          <LayerRow key={layer.id} layer={layer} />
        ))}
      </ul>
    </Group>
  );
}
