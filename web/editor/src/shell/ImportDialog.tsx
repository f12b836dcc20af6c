import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { fileName } from "../model/paths";
import type { Signature } from "../model/types";
import { SignatureField } from "../timeline/SignatureField";
import { Button } from "../ui/Button";
import { Dialog, showDialog } from "../ui/Dialog";
import { NumberField } from "../ui/fields";
import { Row } from "../ui/Popover";

interface Options {
  tempo?: number;
  meter?: Signature;
}

function ImportDialog(props: { folder: string; answer: (options: Options) => void }): JSX.Element {
  const [tempo, setTempo] = useState<number | null>(null);
  const [meter, setMeter] = useState<Signature | null>(null);
  const done = (): void => props.answer({ tempo: tempo ?? undefined, meter: meter ?? undefined });
  return (
    <Dialog
      title={`Import ${fileName(props.folder)}`}
      buttons={<Button label="Import" class="primary" onClick={done} />}
    >
      <p>Sections and layers come from the file names. Leave a field empty if the files say it.</p>
      <div class="form">
        <Row label="Tempo">
          <NumberField
            label="Tempo"
            value={tempo}
            placeholder="auto"
            unit="BPM"
            min={1}
            max={1000}
            onCommit={setTempo}
          />
        </Row>
        <Row label="Signature">
          <SignatureField value={meter} placeholder="auto" onCommit={setMeter} />
        </Row>
      </div>
    </Dialog>
  );
}

export function askImportOptions(folder: string): Promise<Options | null> {
  return showDialog<Options>((answer) => <ImportDialog folder={folder} answer={answer} />);
}
