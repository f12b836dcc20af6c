import { Plus, X } from "lucide-preact";
import type { JSX } from "preact";
import { find, nameOf, playable, sectionColor, sections } from "../model/adaptive";
import { endingText } from "../model/sentences";
import type { Section } from "../model/types";
import { freeName } from "../model/words";
import type { Fields, Pointer } from "../protocol";
import { edit, remove, update } from "../server/edits";
import { kind } from "../server/state";
import { SignatureField } from "../timeline/SignatureField";
import { Button } from "../ui/Button";
import { Checkbox, NumberField, optionsOf, Select, Swatches, TextField } from "../ui/fields";
import { Popover, Row } from "../ui/Popover";
import { KINDS, setKind, setSectionName, setThen } from "./sectionActions";
import { namedOptions, NumberRow, NumberSetting, QuantumRow, type Editable } from "./settings";

function Flow(props: Editable<Section>): JSX.Element {
  const { item, set } = props;
  const written = typeof item.then === "string" ? item.then : null;
  const choice = item.then && !written ? endingText({ ...item, loop: false }) : null;
  return (
    <>
      <Row label="At its end">
        <Checkbox label="Loop" checked={!!item.loop} onChange={(loop) => set({ loop })} />
        <Select
          label="Then"
          value={choice ?? find(sections.value, written)?.id ?? written}
          options={[[null, item.loop ? "for ever" : "End"], ...namedOptions(playable.value)]}
          onChange={(then) => setThen(item, then)}
        />
      </Row>
      <NumberRow label="Passes" {...props} field="loopCount" placeholder="any" whole />
      <NumberRow
        label="Stay at least"
        {...props}
        field="minDwellBeats"
        placeholder="0"
        unit="beats"
      />
      {!!item.pickupBeats && (
        <Row label="">
          <Checkbox
            label="Play the pickup on every pass"
            checked={item.loopPickup ?? true}
            onChange={(loopPickup) => set({ loopPickup })}
          />
        </Row>
      )}
    </>
  );
}

function StingerSettings(props: Editable<Section>): JSX.Element {
  return (
    <>
      <QuantumRow label="Lands" {...props} initial="beat" without={["sectionEnd", "exitMarker"]} />
      <NumberRow label="Duck the music" {...props} field="duckDb" placeholder="0" unit="dB" />
      <NumberRow label="Cooldown" {...props} field="cooldownSeconds" placeholder="0" unit="s" />
    </>
  );
}

// A song's markers are in its Sections lane.
function Markers({ at, item }: { at: Pointer; item: Section }): JSX.Element {
  const markers = item.markers ?? [];
  const taken = markers.map(({ name }) => name);
  const value = { name: freeName("Marker", taken), beat: 0 };
  return (
    <>
      {markers.map((marker, index) => {
        const place = `${at}/markers/${index}`;
        return (
          <Row label={index === 0 ? "Markers" : ""}>
            <TextField
              label="Marker name"
              value={marker.name ?? ""}
              onCommit={(name) => update(place, { name })}
            />
            <NumberField
              label="Marker beat"
              value={marker.beat}
              placeholder="beat"
              onCommit={(beat) => beat !== null && update(place, { beat, frame: null })}
            />
            <Checkbox
              label="Exit"
              checked={!!marker.exit}
              onChange={(exit) => update(place, { exit })}
            />
            <Button icon={X} label="Delete marker" onClick={() => remove(place)} />
          </Row>
        );
      })}
      <Row label={markers.length === 0 ? "Markers" : ""}>
        <Button
          icon={Plus}
          label="Add marker"
          onClick={() => edit({ action: "add", at: `${at}/markers`, value })}
        >
          Marker
        </Button>
      </Row>
    </>
  );
}

export function SectionPopover({ index }: { index: number }): JSX.Element | null {
  const item = sections.value[index];
  if (!item) return null;
  const at = `/adaptive/sections/${index}`;
  const set = (fields: Fields): void => update(at, fields);
  const sectionKind = item.kind ?? "section";
  const inManifest = kind.value === "manifest";
  return (
    <Popover title={KINDS[sectionKind]} onDelete={() => remove(at)}>
      <Row label="Name">
        <TextField
          label="Name"
          value={nameOf(item)}
          onCommit={(name) => setSectionName(item, name)}
        />
      </Row>
      <Row label="Id in the game">
        <TextField label="Id" value={item.id} onCommit={(id) => set({ id })} />
      </Row>
      <Row label="Colour">
        <Swatches value={sectionColor(item)} onChange={(color) => set({ color })} />
      </Row>
      <Row label="Kind">
        <Select
          label="Kind"
          value={sectionKind}
          options={optionsOf(KINDS)}
          onChange={(to) => setKind(item, to)}
        />
      </Row>
      <Row label="Own tempo">
        <NumberSetting
          label="Own tempo"
          item={item}
          set={set}
          field="tempo"
          placeholder="same"
          unit="BPM in"
        />
        <SignatureField
          value={item.timeSignature}
          placeholder="same"
          onCommit={(timeSignature) => set({ timeSignature })}
        />
      </Row>
      {inManifest && (
        <Row label="Length">
          <NumberField
            label="Bars"
            value={item.lengthFrames ? null : item.bars}
            unit="bars"
            whole
            onCommit={(bars) => set({ bars, lengthFrames: null })}
          />
        </Row>
      )}
      <NumberRow
        label="Pickup"
        item={item}
        set={set}
        field="pickupBeats"
        placeholder="0"
        unit="beats"
      />
      {sectionKind === "section" && <Flow item={item} set={set} />}
      {sectionKind === "stinger" && <StingerSettings item={item} set={set} />}
      {inManifest && <Markers at={at} item={item} />}
    </Popover>
  );
}
