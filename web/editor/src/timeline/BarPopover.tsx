import type { JSX } from "preact";
import { barNumbered, meterMap } from "../model/meter";
import { ppq } from "../model/song";
import { tempoAt, tempoMap } from "../model/tempo";
import { short } from "../model/words";
import type { Fields } from "../protocol";
import { edit, remove, update } from "../server/edits";
import { Checkbox, NumberField } from "../ui/fields";
import { Popover, Row } from "../ui/Popover";
import { SignatureField } from "./SignatureField";

function setPoint(list: string, index: number, point: Fields | null): void {
  if (index < 0 && point) edit({ action: "add", at: list, value: point });
  else if (point) update(`${list}/${index}`, point);
  else if (index >= 0) remove(`${list}/${index}`);
}

/** The changes of tempo and signature at one bar. An empty field is no change. */
export function BarPopover({ number }: { number: number }): JSX.Element {
  const bar = barNumbered(number);
  const beat = bar.tick / ppq.value;
  const tempoIndex = tempoMap.value.findIndex((point) => (point.beat ?? 0) === beat);
  const tempo = tempoMap.value[tempoIndex];
  const meters = meterMap.value;
  const meterIndex = meters.findIndex((point) => (point.bar ?? 1) === number);
  return (
    <Popover title={`From bar ${number}`}>
      <Row label="Tempo">
        <NumberField
          label="Tempo from here"
          value={tempo?.bpm}
          placeholder={short(tempoAt(bar.tick))}
          min={1}
          max={1000}
          onCommit={(bpm) => setPoint("/tempoMap", tempoIndex, bpm === null ? null : { beat, bpm })}
        />
        {tempo && (
          <Checkbox
            label="Ramp to the next"
            checked={tempo.curve === "linear"}
            onChange={(on) => update(`/tempoMap/${tempoIndex}`, { curve: on ? "linear" : null })}
          />
        )}
      </Row>
      <Row label="Signature">
        <SignatureField
          value={meters[meterIndex]?.timeSignature}
          placeholder={bar.signature.join("/")}
          onCommit={(timeSignature) =>
            setPoint("/meterMap", meterIndex, timeSignature && { bar: number, timeSignature })
          }
        />
      </Row>
    </Popover>
  );
}
