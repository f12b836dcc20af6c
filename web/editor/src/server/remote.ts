import { signal, type ReadonlySignal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { report } from "../ui/notices";
import type { Catalog } from "../protocol";
import { call } from "./api";

/** Asks again when `inputs` change, and keeps the last answer meanwhile. */
export function useAnswer<Answer>(ask: () => Promise<Answer>, inputs: unknown[]): Answer | null {
  const [answer, setAnswer] = useState<Answer | null>(null);
  useEffect(() => {
    let wanted = true;
    ask().then((given) => {
      if (wanted) setAnswer(given);
    }, report);
    return () => {
      wanted = false;
    };
  }, inputs);
  return answer;
}

function askOnce<Answer>(ask: () => Promise<Answer>): () => Answer | null {
  let answer: ReadonlySignal<Answer | null> | undefined;
  return () => {
    if (!answer) {
      const coming = signal<Answer | null>(null);
      ask().then((given) => (coming.value = given), report);
      answer = coming;
    }
    return answer.value;
  };
}

export const catalog = askOnce<Catalog>(() => call("catalog", {}));
export const plugins = askOnce(() => call("plugins", {}));
