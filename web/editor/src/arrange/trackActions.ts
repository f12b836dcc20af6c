import { askFile } from "../shell/FileBrowser";
import { paletteColor } from "../model/colors";
import { snapped } from "../model/meter";
import { fileName, relativePath } from "../model/paths";
import { bottomTab, selectClips, selectedTrack } from "../model/selection";
import { clipsOf, ppq, trackName, tracks } from "../model/song";
import { secondsAt, tempoAt, tickAtSeconds } from "../model/tempo";
import { freeName } from "../model/words";
import type { Fields } from "../protocol";
import { call } from "../server/api";
import { edit } from "../server/edits";
import { enqueue } from "../server/queue";
import { path } from "../server/state";

export function selectTrack(track: number): void {
  selectClips(clipsOf(track).length > 0 ? [{ track, clip: 0 }] : []);
  selectedTrack.value = track;
}

function addTrack(name: string, fields: Fields): void {
  edit(
    () => ({
      action: "add",
      at: "/tracks",
      value: {
        name: freeName(name, tracks.value.map(trackName)),
        color: paletteColor(tracks.value.length),
        ...fields,
      },
    }),
    () => selectTrack(tracks.value.length - 1),
  );
}

export function addInstrumentTrack(
  name = "Keys",
  instrument: Fields = { builtin: "fm", preset: "keys" },
): void {
  addTrack(name, { instrument });
}

export function addAudioTrack(): void {
  addTrack("Audio", { kind: "audio" });
}

function addClip(track: number, value: Fields): void {
  edit({ action: "add", at: `/tracks/${track}/clips`, value }, () =>
    selectClips([{ track, clip: clipsOf(track).length - 1 }]),
  );
}

export function addNoteClip(track: number, start: number, end: number): void {
  addClip(track, { start, length: end - start, notes: [] });
  bottomTab.value = "roll";
}

export async function addAudioClip(track: number, tick: number): Promise<void> {
  const chosen = await askFile("Add an audio clip", ["audio"]);
  if (chosen === null) return;
  enqueue(async () => {
    const file = relativePath(chosen, path.value);
    const { frames, sampleRate } = await call("peaks", { path: file, columns: 1 });
    const start = snapped(tick, "bar", Math.floor);
    const length = Math.ceil(tickAtSeconds(secondsAt(start) + frames / sampleRate) - start);
    addClip(track, { name: fileName(file), file, start, length: Math.max(1, length) });
  });
}

/** Where an audio clip begins in its file. */
export function offsetSeconds(start: number, offset: number): number {
  return ((offset / ppq.value) * 60) / tempoAt(start);
}
