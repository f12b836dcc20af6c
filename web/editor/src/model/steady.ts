import { computed, type ReadonlySignal } from "@preact/signals";

/** A computed list that wakes its readers only when an item differs. */
export function steadyList<Item>(
  compute: () => Item[],
  same: (a: Item, b: Item) => boolean = Object.is,
): ReadonlySignal<Item[]> {
  let last: Item[] = [];
  return computed(() => {
    const next = compute();
    const equal =
      next.length === last.length && next.every((item, at) => same(item, last[at] as Item));
    return equal ? last : (last = next);
  });
}
