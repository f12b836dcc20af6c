import { ChevronDown, ChevronRight } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

interface Props {
  title: string;
  count?: number;
  tools?: ComponentChildren;
  /** Shown in place of the children when the count is 0. */
  hint?: string;
  folded?: boolean;
  children: ComponentChildren;
}

/** A part of the side pane that folds away. */
export function Group(props: Props): JSX.Element {
  const [chosen, setChosen] = useState<boolean | null>(null);
  const open = chosen ?? !props.folded;
  return (
    <section class="group" aria-label={props.title}>
      <header>
        <button class="grow" aria-expanded={open} onClick={() => setChosen(!open)}>
          {open ? <ChevronDown /> : <ChevronRight />}
          <h2 class="clip">{props.title}</h2>
          {!!props.count && <small>{props.count}</small>}
        </button>
        {props.tools}
      </header>
      {open && (props.count === 0 ? <p class="hint">{props.hint}</p> : props.children)}
    </section>
  );
}
