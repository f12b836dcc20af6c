// A stem may be written in several ways; these read and change each of them.
import type { Body, Stem } from "../model/types";

export interface StemFile {
  path: string;
  entryFrames?: number;
}

function fileOf(body: Body | undefined): StemFile | null {
  return typeof body === "string" ? { path: body } : (body ?? null);
}

/** The file that is drawn: the body, or that of the first take that has one. */
export function bodyOf(stem: Stem | undefined): StemFile | null {
  if (!stem || typeof stem === "string") return stem ? { path: stem } : null;
  if (stem.takes) return stem.takes.map(bodyOf).find(Boolean) ?? null;
  return stem.path ? { ...stem, path: stem.path } : fileOf(stem.body);
}

export function tailOf(stem: Stem | undefined): StemFile | null {
  return stem && typeof stem === "object" ? fileOf(stem.tail) : null;
}

export function takesOf(stem: Stem | undefined): number {
  return (typeof stem === "object" && stem?.takes?.length) || 1;
}

/** Without frames, the entry goes back to the section's pickup. Other fields stay as they are. */
export function withEntry(stem: Stem, entryFrames?: number): Stem {
  if (!stem) return stem;
  if (typeof stem === "string")
    return entryFrames === undefined ? stem : { path: stem, entryFrames };
  if (stem.takes) return { ...stem, takes: stem.takes.map((take) => withEntry(take, entryFrames)) };
  if (stem.body) return { ...stem, body: withEntry(stem.body, entryFrames) as Body };
  return { ...stem, entryFrames };
}
