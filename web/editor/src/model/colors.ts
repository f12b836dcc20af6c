export const PALETTE = [
  "#6aa9f0",
  "#5fc4a2",
  "#e5837a",
  "#b392f0",
  "#dcb862",
  "#5cc4d8",
  "#e08bbd",
  "#a6c76a",
] as const;

export function paletteColor(index: number): string {
  return PALETTE[Math.max(0, index) % PALETTE.length] ?? PALETTE[0];
}

/** A file may hold anything as a colour; only #rrggbb is used. */
export function colorOf(item: { color?: string } | undefined, index: number): string {
  const written = item?.color;
  return typeof written === "string" && /^#[0-9a-f]{6}$/i.test(written)
    ? written
    : paletteColor(index);
}

/** An opaque blend of two #rrggbb colours, which is quicker to paint than a translucent one. */
export function blend(color: string, ground: string, amount: number): string {
  const [over, under] = [parseInt(color.slice(1), 16), parseInt(ground.slice(1), 16)];
  const channel = (shift: number): number =>
    Math.round(((over >> shift) & 255) * amount + ((under >> shift) & 255) * (1 - amount)) << shift;
  return `#${(channel(16) | channel(8) | channel(0)).toString(16).padStart(6, "0")}`;
}
