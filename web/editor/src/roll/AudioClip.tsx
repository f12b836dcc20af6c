import type { JSX } from "preact";
import { openClip } from "../model/selection";
import { update } from "../server/edits";
import { NumberField } from "../ui/fields";
import { Row } from "../ui/Popover";
import { pointer } from "./view";

export function AudioClip(): JSX.Element {
  return (
    <div class="empty">
      <div class="form">
        <Row label="Audio file">{openClip.value?.file}</Row>
        <Row label="Gain">
          <NumberField
            label="Clip gain"
            value={openClip.value?.gainDb}
            placeholder="0"
            unit="dB"
            min={-80}
            max={24}
            onCommit={(gainDb) => update(pointer.value, { gainDb })}
          />
        </Row>
      </div>
    </div>
  );
}
