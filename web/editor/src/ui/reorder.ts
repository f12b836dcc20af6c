import { useState } from "preact/hooks";
import { followDrag } from "./drag";

export interface Reorderable {
  "data-drop"?: "before" | "after";
  "data-lifted"?: boolean;
  onPointerDown: (event: PointerEvent) => void;
}

/** Gives the props for each row of a list whose rows can be dragged up and down. */
export function useReorder(
  move: (from: number, to: number) => void,
): (index: number) => Reorderable {
  const [drag, setDrag] = useState<{ from: number; to: number } | null>(null);

  function press(from: number, event: PointerEvent): void {
    if (event.button !== 0) return;
    const row = event.currentTarget as HTMLElement;
    const rows = [...(row.parentElement?.children ?? [])].filter((each) => each.matches("li"));
    const first = from - rows.indexOf(row);
    let to = from;
    followDrag(row, event, {
      move(point) {
        const y = row.getBoundingClientRect().top + point.y;
        const above = rows.filter((each) => each.getBoundingClientRect().bottom < y).length;
        to = first + Math.min(above, rows.length - 1);
        setDrag({ from, to });
      },
      end() {
        setDrag(null);
        if (to !== from) move(from, to);
      },
      cancel: () => setDrag(null),
    });
  }

  return (index) => {
    const lands = drag?.to === index && drag.from !== index;
    return {
      "data-drop": lands ? (drag.from > index ? "before" : "after") : undefined,
      "data-lifted": drag?.from === index || undefined,
      onPointerDown: (event) => press(index, event),
    };
  };
}
