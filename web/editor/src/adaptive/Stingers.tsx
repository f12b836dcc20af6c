import { computed } from "@preact/signals";
import { Zap } from "lucide-preact";
import type { JSX } from "preact";
import { find, nameOf, sectionColor, sectionsOfKind } from "../model/adaptive";
import { selectedSection, selectedStinger, selectSection } from "../model/selection";
import { quantumText } from "../model/sentences";
import type { Section } from "../model/types";
import { count } from "../model/words";
import { Button } from "../ui/Button";
import { Group } from "../ui/Group";
import { audition, openSection } from "./sectionActions";

const stingers = computed(() => sectionsOfKind("stinger"));

/** The selected one, or else the one that was fired last. */
export const readyStinger = computed(
  () =>
    find(stingers.value, selectedSection.value) ??
    find(stingers.value, selectedStinger.value) ??
    stingers.value[0],
);

function fire(stinger: Section): void {
  selectedStinger.value = selectedSection.value = stinger.id;
  audition(stinger);
}

function StingerRow({ stinger }: { stinger: Section }): JSX.Element {
  const pickup = stinger.pickupBeats ? ` · pickup ${count(stinger.pickupBeats, "beat")}` : "";
  function open(row: HTMLElement): void {
    selectSection(stinger.id);
    openSection(row, stinger);
  }
  return (
    <li class="row" aria-label={nameOf(stinger)} style={{ "--color": sectionColor(stinger) }}>
      <button class="name grow" onClick={(event) => open(event.currentTarget)}>
        <i class="dot" />
        <span class="clip">{nameOf(stinger)}</span>
        <small class="clip">
          {quantumText(stinger.quantize ?? "beat", stinger.every) + pickup}
        </small>
      </button>
      <Button
        icon={Zap}
        label={`Fire ${nameOf(stinger)}`}
        class="framed"
        onClick={() => fire(stinger)}
      >
        Fire {stinger === readyStinger.value && <kbd>T</kbd>}
      </Button>
    </li>
  );
}

export function Stingers(): JSX.Element {
  return (
    <Group
      title="Stingers"
      count={stingers.value.length}
      hint="Right-click a section and set its Kind to Stinger."
    >
      <ul>
        {stingers.value.map((stinger) => (
          <StingerRow stinger={stinger} />
        ))}
      </ul>
    </Group>
  );
}
