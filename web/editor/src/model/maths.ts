export function clamp(value: number, min: number, max: number): number {
  return Math.min(max, Math.max(min, value));
}

export function roundTo(value: number, step: number): number {
  return Number((Math.round(value / step) * step).toPrecision(12));
}

/** A power of ten that cuts a range into at least a hundred steps. */
export function fineStep(range: number): number {
  return 10 ** Math.floor(Math.log10(Math.abs(range) || 1) - 2);
}

export const SILENCE_DB = -80;

export function decibels(gain: number): number {
  return Math.max(SILENCE_DB, 20 * Math.log10(gain));
}

/** Maps values to the range 0 to 1, and back. */
export interface Scale {
  toUnit(value: number): number;
  fromUnit(unit: number): number;
}

export function linear(min: number, max: number): Scale {
  return {
    toUnit: (value) => (max === min ? 0 : (value - min) / (max - min)),
    fromUnit: (unit) => min + unit * (max - min),
  };
}

export function logarithmic(min: number, max: number): Scale {
  return {
    toUnit: (value) => Math.log(value / min) / Math.log(max / min),
    fromUnit: (unit) => min * (max / min) ** unit,
  };
}

/** Decibels from silence to `max`, with most of the travel near the top. */
export function faderScale(max: number): Scale {
  const even = linear(SILENCE_DB, max);
  return {
    toUnit: (value) => Math.max(0, even.toUnit(value)) ** 2.5,
    fromUnit: (unit) => even.fromUnit(unit ** 0.4),
  };
}

/** The last item whose key is at or below `value`, or else the first. Keys must rise. */
export function lastAtOrBelow<Item>(
  items: [Item, ...Item[]],
  key: (item: Item) => number,
  value: number,
): Item {
  let low = 0;
  for (let high = items.length; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (key(items[middle] as Item) <= value) low = middle;
    else high = middle;
  }
  return items[low] as Item;
}
