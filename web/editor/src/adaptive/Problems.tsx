import type { JSX } from "preact";
import { selectTrack } from "../arrange/trackActions";
import { view } from "../arrange/view";
import { markers, sections } from "../model/adaptive";
import { selectClips, selectedRule, selectSection, sideTab } from "../model/selection";
import { startOf } from "../model/song";
import type { Problem } from "../protocol";
import { problems } from "../server/state";
import { Group } from "../ui/Group";
import { ProblemText } from "../ui/ProblemText";
import { openCurve } from "./layerActions";

/** Selects what a problem's place names. */
function showPlace({ place }: Problem): void {
  const [, list, first, clip] = /(\w+)\[(\d+)\](?:\.clips\[(\d+)\])?/.exec(place) ?? [];
  const index = Number(first);
  const section = sections.value[index];
  if (list === "sections" && section) {
    selectSection(section.id);
    view.reveal(startOf(section));
  } else if (list === "transitions") {
    selectedRule.value = index;
    sideTab.value = "adaptive";
    requestAnimationFrame(() =>
      document.querySelector(".rule[aria-current=true]")?.scrollIntoView({ block: "nearest" }),
    );
  } else if (list === "curves") openCurve(index);
  else if (list === "markers") view.reveal(markers.value[index]?.tick ?? 0);
  else if (list === "tracks" && clip) selectClips([{ track: index, clip: Number(clip) }]);
  else if (list === "tracks") selectTrack(index);
}

export function ProblemList(props: { problems: Problem[]; onPicked?: () => void }): JSX.Element {
  function pick(problem: Problem): void {
    props.onPicked?.();
    showPlace(problem);
  }
  return (
    <ul class="problems">
      {props.problems.map((problem) => (
        <li>
          <button title={problem.place} onClick={() => pick(problem)}>
            <ProblemText problem={problem} />
          </button>
        </li>
      ))}
    </ul>
  );
}

export function Problems(): JSX.Element {
  return (
    <Group title="Problems" count={problems.value.length} hint="None.">
      <ProblemList problems={problems.value} />
    </Group>
  );
}
