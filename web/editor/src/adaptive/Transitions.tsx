import { Ear, Plus } from "lucide-preact";
import type { JSX } from "preact";
import { rules } from "../model/adaptive";
import { selectedRule } from "../model/selection";
import { mannerText, routeText } from "../model/sentences";
import { edit } from "../server/edits";
import { ruleStates } from "../server/state";
import { Button } from "../ui/Button";
import { Group } from "../ui/Group";
import { useReorder } from "../ui/reorder";
import { addRule, hearRule, openRule } from "./ruleActions";

function move(from: number, to: number): void {
  if (to < 0 || to >= rules.value.length) return;
  edit(
    { action: "reorder", at: `/adaptive/transitions/${from}`, to },
    () => (selectedRule.value = to),
  );
}

function moveByKey(event: KeyboardEvent, index: number): void {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (step && event.altKey) move(selectedRule.value ?? index, (selectedRule.value ?? index) + step);
}

export function Transitions(): JSX.Element {
  const reorder = useReorder(move);
  return (
    <Group
      title="Transitions"
      count={rules.value.length}
      hint="A transition changes section when its condition holds."
      tools={<Button icon={Plus} label="Add transition" onClick={(button) => addRule(button)} />}
    >
      <ol>
        {rules.value.map((rule, index) => {
          const { state, why } = ruleStates.value[index] ?? {};
          const selected = selectedRule.value === index;
          // Why a rule waits on another section is plain from its sentence.
          const explained = selected || (state !== "elsewhere" && state !== "manual");
          return (
            <li class="rule" data-state={state} aria-current={selected} {...reorder(index)}>
              <span class="order" title="Drag to reorder: the first that matches wins">
                {index + 1}
              </span>
              <button
                class="sentence grow"
                title={why}
                onClick={(event) => openRule(event.currentTarget, index)}
                onKeyDown={(event) => moveByKey(event, index)}
              >
                <strong>{routeText(rule)}</strong> · {mannerText(rule)}
                {explained && why && <small class="why">{why}</small>}
              </button>
              <Button icon={Ear} label="Hear this seam" onClick={() => hearRule(index)} />
            </li>
          );
        })}
      </ol>
    </Group>
  );
}
