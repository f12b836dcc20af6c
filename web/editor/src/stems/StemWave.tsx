import type { JSX } from "preact";
import { sectionPointer } from "../adaptive/sectionActions";
import { find, layerColor, layers, sectionColor } from "../model/adaptive";
import { relativePath } from "../model/paths";
import { selectedStem, selectSection } from "../model/selection";
import type { Section } from "../model/types";
import { update } from "../server/edits";
import { currentSection, now, path } from "../server/state";
import { askFile } from "../shell/FileBrowser";
import { Surface, type Size, type SurfaceProps } from "../ui/Surface";
import { drawStem, type StemView } from "./drawStem";
import { dragHandle, handleAt } from "./stemGestures";
import { extentOf, timingOf } from "./timing";

interface Props {
  label: string;
  section: Section;
  stem: string;
  /** Seconds from the downbeat; without it, the whole section. */
  range?: [number, number] | null;
  wheel?: SurfaceProps["wheel"];
}

function setFile(section: Section, stem: string, file: string | null): void {
  update(`${sectionPointer(section)}/stems`, { [stem]: file });
}

export async function chooseStemFile(section: Section, stem: string): Promise<void> {
  const file = await askFile("Choose a stem", ["audio"]);
  if (file !== null) setFile(section, stem, relativePath(file, path.value));
}

function StemPlayhead({ range }: { range: [number, number] }): JSX.Element | null {
  const along = ((now.value?.seconds ?? 0) - range[0]) / (range[1] - range[0]);
  return along < 0 || along > 1 ? null : <i class="playhead" style={{ left: `${along * 100}%` }} />;
}

export function StemWave({ label, section, stem, wheel, ...props }: Props): JSX.Element | null {
  const timing = timingOf(section);
  if (!timing) return null;
  const range = props.range ?? extentOf(section, timing);
  const layer = section.kind === "stinger" ? undefined : find(layers.value, stem);
  const color = layer ? layerColor(layer) : sectionColor(section);
  const view = (size: Size): StemView => ({ section, stem, timing, range, color, size });
  return (
    <>
      <Surface
        label={label}
        draw={(pen, size) => drawStem(pen, view(size))}
        press={(point, size) => {
          selectSection(section.id, "stem");
          selectedStem.value = stem;
          return dragHandle(view(size), point);
        }}
        cursor={(point, size) => (handleAt(view(size), point) ? "ew-resize" : "default")}
        wheel={wheel}
        menu={() => [
          { label: "Choose Another File…", run: () => void chooseStemFile(section, stem) },
          { label: "Remove", run: () => setFile(section, stem, null) },
        ]}
      />
      {currentSection.value === section.id && <StemPlayhead range={range} />}
    </>
  );
}
