// Opening, saving and closing, with the questions that keep work from being lost.
import { fileName } from "../model/paths";
import type { Entry, Problem, Routes } from "../protocol";
import { call, isRefusal } from "../server/api";
import { enqueue } from "../server/queue";
import { info, path } from "../server/state";
import { choose } from "../ui/Dialog";
import { askFile } from "./FileBrowser";
import { askImportOptions } from "./ImportDialog";
import { showReport } from "./jobs";

export const DOCUMENT_KINDS: Entry["kind"][] = ["song", "manifest", "arrangement"];

async function saveNow(): Promise<boolean> {
  try {
    await call("save", {});
  } catch (error) {
    if (!isRefusal(error, "changed-outside")) throw error;
    const text = `${fileName(path.value)} was changed by another program. Saving would replace those changes with yours.`;
    if (!(await choose("The file has changed", text, ["Overwrite"]))) return false;
    await call("save", { overwrite: true });
  }
  return true;
}

export function save(): void {
  enqueue(saveNow);
}

export function revert(): void {
  enqueue(async () => {
    const text = `Your unsaved changes to ${fileName(path.value)} will be lost.`;
    if (info.value?.dirty && !(await choose("Read the file again?", text, ["Discard My Changes"])))
      return;
    await call("revert", {});
  });
}

type Replacing = "new" | "demo" | "open" | "import" | "close";

function replace<Name extends Replacing>(name: Name, request: Routes[Name][0]): void {
  enqueue(async () => {
    let discard = false;
    if (info.value?.dirty) {
      const text = `${fileName(path.value)} has changes that are not saved.`;
      const choice = await choose("Save your changes?", text, ["Don’t Save", "Save"]);
      if (choice === null || (choice === "Save" && !(await saveNow()))) return;
      discard = choice !== "Save";
    }
    const reply: { problems?: Problem[] } = await call(name, { ...request, discard });
    if (reply.problems?.length) showReport("Imported", "Some things need a look.", reply.problems);
  });
}

export const openDemo = (): void => replace("demo", {});
export const closeDocument = (): void => replace("close", {});

export async function newSong(): Promise<void> {
  const chosen = await askFile("New song", ["song"], ".msong");
  if (chosen !== null) replace("new", { path: chosen });
}

export function openEntry(entry: Entry): void {
  replace(entry.kind === "midi" ? "import" : "open", { path: entry.path });
}

export async function open(): Promise<void> {
  const chosen = await askFile("Open", DOCUMENT_KINDS);
  if (chosen !== null) replace("open", { path: chosen });
}

export async function importMidi(): Promise<void> {
  const chosen = await askFile("Import a MIDI file", ["midi"]);
  if (chosen !== null) replace("import", { path: chosen });
}

export async function importStems(): Promise<void> {
  const folder = await askFile("Import a folder of stems", ["folder", "audio"]);
  const options = folder !== null && (await askImportOptions(folder));
  if (options) replace("import", { path: folder, ...options });
}
