import { effect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { decibels, faderScale } from "../model/maths";

export const LEVEL_SCALE = faderScale(6);

interface Props {
  /** A linear gain, read from signals. The meter follows it without being rendered again. */
  level: () => number;
  vertical?: boolean;
}

export function Meter({ level, vertical }: Props): JSX.Element {
  const bar = useRef<HTMLElement>(null);
  useEffect(
    () =>
      effect(() => {
        const gain = level();
        const unit = Math.min(1, LEVEL_SCALE.toUnit(decibels(gain)));
        bar.current?.style.setProperty("transform", `scale${vertical ? "Y" : "X"}(${unit})`);
        bar.current?.classList.toggle("over", gain > 1);
      }),
    [level],
  );
  return (
    <span class={`meter ${vertical ? "vertical" : "horizontal"}`}>
      <i ref={bar} />
    </span>
  );
}
