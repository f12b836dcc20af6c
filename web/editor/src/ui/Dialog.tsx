import { signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Notices } from "./ProblemText";

const shown = signal<JSX.Element | null>(null);
let dismissed: (() => void) | undefined;

/** Gives what the dialog answers, or null if it is dismissed. */
export function showDialog<Answer>(
  make: (answer: (value: Answer | null) => void) => JSX.Element,
): Promise<Answer | null> {
  dismissed?.();
  return new Promise((resolve) => {
    const answer = (value: Answer | null): void => {
      shown.value = null;
      dismissed = undefined;
      resolve(value);
    };
    dismissed = () => answer(null);
    shown.value = make(answer);
  });
}

export function isDialogOpen(): boolean {
  return shown.peek() !== null;
}

/** Notices go inside a dialog, since nothing outside it can be seen clearly or reached. */
export function DialogLayer(): JSX.Element {
  return shown.value ?? <Notices />;
}

interface Props {
  title: string;
  children: ComponentChildren;
  buttons?: ComponentChildren;
  wide?: boolean;
}

export function Dialog({ title, children, buttons, wide }: Props): JSX.Element {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => ref.current?.showModal(), []);
  const dismiss = (): void => dismissed?.();
  return (
    <dialog ref={ref} class={wide ? "wide" : ""} aria-label={title} onCancel={dismiss}>
      <h2>{title}</h2>
      <div class="body">{children}</div>
      <footer>
        <button class="button framed" onClick={dismiss}>
          {buttons ? "Cancel" : "Close"}
        </button>
        {buttons}
      </footer>
      <Notices />
    </dialog>
  );
}

/** The last choice is the one recommended. */
export function choose<Choice extends string>(
  title: string,
  text: string,
  choices: Choice[],
): Promise<Choice | null> {
  return showDialog<Choice>((answer) => (
    <Dialog
      key={title}
      title={title}
      buttons={choices.map((choice) => (
        <button
          class={`button ${choice === choices.at(-1) ? "primary" : "framed"}`}
          onClick={() => answer(choice)}
        >
          {choice}
        </button>
      ))}
    >
      <p>{text}</p>
    </Dialog>
  ));
}
