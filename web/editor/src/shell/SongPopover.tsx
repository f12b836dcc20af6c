import type { JSX } from "preact";
import { NumberRow } from "../adaptive/settings";
import { song } from "../model/song";
import type { Fields } from "../protocol";
import { update } from "../server/edits";
import { NumberField } from "../ui/fields";
import { Popover, Row } from "../ui/Popover";

export function SongPopover(): JSX.Element {
  const { swing, adaptive } = song.value;
  const written = typeof swing === "number" ? { ratio: swing } : swing;
  const setSwing = (percent: number | null): void =>
    update("", { swing: percent === null ? null : { ...written, ratio: percent / 100 } });
  const render = {
    item: song.value.render ?? {},
    set: (fields: Fields) => update("/render", fields),
  };
  return (
    <Popover title="Song settings">
      <Row label="Swing">
        <NumberField
          label="Swing"
          value={written?.ratio && written.ratio * 100}
          placeholder="50"
          unit="%"
          min={5}
          max={95}
          onCommit={setSwing}
        />
      </Row>
      <NumberRow
        label="Sample rate"
        {...render}
        field="sampleRate"
        placeholder="48000"
        unit="Hz"
        whole
      />
      <NumberRow label="Vorbis quality" {...render} field="quality" placeholder="6" unit="of 10" />
      {adaptive && (
        <NumberRow
          label="Baked tails"
          item={adaptive}
          set={(fields) => update("/adaptive", fields)}
          field="tailSeconds"
          placeholder="4"
          unit="s"
        />
      )}
    </Popover>
  );
}
