// A manifest's sections across, and its layers down.
import { Ellipsis, Play, Plus, Zap } from "lucide-preact";
import { Fragment, type JSX } from "preact";
import { LayerSwitch } from "../adaptive/LayerSwitch";
import { addSection, audition, renameSection, sectionMenu } from "../adaptive/sectionActions";
import { find, layerColor, layers, nameOf, sectionColor, sections } from "../model/adaptive";
import { fileName } from "../model/paths";
import { selectedSection, selectedStem, selectSection } from "../model/selection";
import { flowText } from "../model/sentences";
import type { Layer, Section } from "../model/types";
import { count } from "../model/words";
import { currentSection, pendingSection } from "../server/state";
import { Button } from "../ui/Button";
import { openMenu } from "../ui/Menu";
import { bodyOf, takesOf } from "./stem";
import { chooseStemFile, StemWave } from "./StemWave";
import { lengthText, timingOf } from "./timing";

/** A stinger's stems may have any names: those that are no layer's fill the rows left over. */
function keyFor(section: Section, layer: Layer): string {
  const keys = Object.keys(section.stems ?? {});
  const own = (each: Layer): string | undefined =>
    keys.find((key) => find(layers.value, key) === each);
  const strays = section.kind === "stinger" ? keys.filter((key) => !find(layers.value, key)) : [];
  return own(layer) ?? strays[layers.value.filter((each) => !own(each)).indexOf(layer)] ?? layer.id;
}

function SectionHead({ section }: { section: Section }): JSX.Element {
  const timing = timingOf(section);
  const name = nameOf(section);
  const facts = [timing && lengthText(timing), flowText(section)];
  return (
    <div
      class="node"
      role="group"
      aria-label={name}
      aria-current={currentSection.value === section.id}
      data-pending={pendingSection.value === section.id || undefined}
      data-selected={selectedSection.value === section.id || undefined}
      style={{ "--color": sectionColor(section) }}
      onPointerDown={() => selectSection(section.id)}
      onContextMenu={(event) => openMenu(event, sectionMenu(event, section))}
    >
      <span class="grow" onDblClick={(event) => renameSection(event, section)}>
        <strong class="clip">{name}</strong>
        <small class="clip">{facts.filter(Boolean).join(" · ")}</small>
      </span>
      {section.kind !== "transition" && (
        <Button
          icon={section.kind === "stinger" ? Zap : Play}
          label={`Play ${name}`}
          onClick={() => audition(section)}
        />
      )}
      <Button
        icon={Ellipsis}
        label={`More for ${name}`}
        onClick={(button) => openMenu(button, sectionMenu(button, section))}
      />
    </div>
  );
}

function Cell({ section, layer }: { section: Section; layer: Layer }): JSX.Element {
  const key = keyFor(section, layer);
  const stem = section.stems?.[key];
  const body = bodyOf(stem);
  const label = `${nameOf(layer)} in ${nameOf(section)}`;
  if (!body) {
    return (
      <Button
        icon={Plus}
        label={`Add ${label}`}
        class="vacant"
        onClick={() => void chooseStemFile(section, key)}
      />
    );
  }
  return (
    <div
      class="cell"
      title={body.path}
      aria-current={selectedSection.value === section.id && selectedStem.value === key}
    >
      <div class="canvas-area">
        <StemWave label={label} section={section} stem={key} />
      </div>
      <small class="clip">
        {takesOf(stem) > 1 ? count(takesOf(stem), "take") : fileName(body.path)}
      </small>
    </div>
  );
}

export function StemGrid(): JSX.Element {
  const size = { "--columns": sections.value.length, "--rows": Math.max(1, layers.value.length) };
  return (
    <section class="stem-grid" aria-label="Stems" style={size}>
      <div class="grid-corner">
        <Button icon={Plus} label="Add section" onClick={() => addSection({ bars: 4 })}>
          Section
        </Button>
      </div>
      {sections.value.map((section) => (
        <div class="column-head">
          <SectionHead section={section} />
        </div>
      ))}
      {layers.value.map((layer) => (
        <Fragment key={layer.id}>
          <div class="row-head" style={{ "--color": layerColor(layer) }}>
            <strong class="grow clip">{nameOf(layer)}</strong>
            <LayerSwitch id={layer.id} />
          </div>
          {sections.value.map((section) => (
            <Cell section={section} layer={layer} />
          ))}
        </Fragment>
      ))}
    </section>
  );
}
