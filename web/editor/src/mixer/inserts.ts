import { bottomTab, selectedDevice } from "../model/selection";
import { deviceName, song } from "../model/song";
import type { Device } from "../model/types";
import type { Catalog, CatalogItem, Fields, Json, Pointer } from "../protocol";
import { edit } from "../server/edits";
import { catalog } from "../server/remote";

export function valueAt(pointer: Pointer): Json | undefined {
  const steps = pointer.split("/").slice(1);
  return steps.reduce<Json | undefined>(
    (at, step) => (at as Fields | undefined)?.[step],
    song.value,
  );
}

export function effectOf(insert: Device): Catalog["effects"][number] | undefined {
  return catalog()?.effects.find((effect) => effect.id === insert.builtin);
}

export function insertName(insert: Device): string {
  return effectOf(insert)?.name ?? deviceName(insert);
}

/** `channel` is a track, or "/master". */
export function addInsert(channel: Pointer, effect: CatalogItem): void {
  const at = `${channel}/inserts`;
  edit({ action: "add", at, value: effect.value }, () => {
    selectedDevice.value = `${at}/${(valueAt(at) as Json[]).length - 1}`;
    bottomTab.value = "mixer";
  });
}
