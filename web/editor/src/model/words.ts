import { SILENCE_DB } from "./maths";

export function count(number: number, noun: string): string {
  return `${short(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function short(number: number): string {
  return String(Math.abs(number) >= 1000 ? Math.round(number) : Number(number.toPrecision(4)));
}

export function decibelText(db: number): string {
  return db <= SILENCE_DB ? "−∞" : `${db > 0 ? "+" : ""}${db.toFixed(1).replace("-", "−")}`;
}

export function hertzText(hertz: number): string {
  return hertz >= 1000 ? `${Number((hertz / 1000).toFixed(1))} kHz` : `${Math.round(hertz)} Hz`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

const KEYS = ["C", "C♯", "D", "D♯", "E", "F", "F♯", "G", "G♯", "A", "A♯", "B"];

export function pitchName(pitch: number): string {
  return `${KEYS[pitch % 12] ?? ""}${Math.floor(pitch / 12) - 1}`;
}

export function isBlackKey(pitch: number): boolean {
  return KEYS[pitch % 12]?.length === 2;
}

/** `wanted`, or else it with the lowest number after it that is not taken. */
export function freeName(wanted: string, taken: (string | undefined)[], gap = " "): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted}${gap}${number}`;
  return name;
}

/** An id that a game's code can use for this name. */
export function idFor(name: string, taken: { id: string }[]): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["unnamed"];
  const ids = taken.map((item) => item.id);
  return freeName(words.join("_"), ids, "_");
}
