import { ArrowUp, AudioWaveform, FileMusic, Folder, Layers, Piano, Waypoints } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Entry } from "../protocol";
import { call } from "../server/api";
import { useAnswer } from "../server/remote";
import { path, server } from "../server/state";
import { Button } from "../ui/Button";
import { Dialog, showDialog } from "../ui/Dialog";
import { Select } from "../ui/fields";

const ICONS = {
  folder: Folder,
  song: FileMusic,
  manifest: Layers,
  arrangement: Waypoints,
  midi: Piano,
  audio: AudioWaveform,
  bank: Piano,
};

interface Props {
  folder: string;
  kinds: Entry["kind"][];
  onFolder: (folder: string) => void;
  /** Without it, files are only there to be seen. */
  onPick?: (entry: Entry) => void;
}

export function FileBrowser({ folder, kinds, onFolder, onPick }: Props): JSX.Element {
  const listing = useAnswer(() => call("files", { path: folder }), [folder]);
  const roots = server.value?.folders ?? [];
  const parent = listing?.parent;
  const entries = listing?.entries.filter(({ kind }) => kind === "folder" || kinds.includes(kind));
  return (
    <div class="files">
      <header class="row">
        <Button
          icon={ArrowUp}
          label="Up"
          disabled={!parent}
          onClick={() => parent && onFolder(parent)}
        />
        {roots.length > 1 ? (
          <Select
            label="Folder"
            value={folder}
            options={roots.map((root) => [root, root])}
            onChange={onFolder}
          />
        ) : (
          <span class="clip" title={folder}>
            {folder}
          </span>
        )}
      </header>
      <ul>
        {entries?.map((entry) => {
          const Icon = ICONS[entry.kind];
          const inner = entry.kind === "folder";
          return (
            <li>
              <button
                aria-label={entry.name}
                disabled={!inner && !onPick}
                onClick={() => (inner ? onFolder(entry.path) : onPick?.(entry))}
              >
                <Icon />
                <span class="grow clip">{entry.name}</span>
                {!inner && <small>{entry.kind}</small>}
              </button>
            </li>
          );
        })}
        {entries?.length === 0 && <li class="hint">No such files here.</li>}
      </ul>
    </div>
  );
}

interface DialogProps {
  title: string;
  kinds: Entry["kind"][];
  extension?: string;
  answer: (path: string) => void;
}

function FileDialog({ title, kinds, extension, answer }: DialogProps): JSX.Element {
  const beside = path.peek().split("/").slice(0, -1).join("/");
  const [folder, setFolder] = useState(beside || (server.peek()?.folders[0] ?? ""));
  const [name, setName] = useState("");
  const picks = !extension && !kinds.includes("folder");

  function done(): void {
    if (!extension) answer(folder);
    else if (name) answer(`${folder}/${name}${name.endsWith(extension) ? "" : extension}`);
  }

  const label = extension ? "Create" : "Use This Folder";
  const button = (
    <Button label={label} class="primary" disabled={!!extension && !name} onClick={done} />
  );
  return (
    <Dialog title={title} wide buttons={!picks && button}>
      {extension && (
        <input
          class="field"
          aria-label="Name"
          placeholder="Name"
          onInput={(event) => setName(event.currentTarget.value.trim())}
          onKeyDown={(event) => event.key === "Enter" && done()}
        />
      )}
      <FileBrowser
        folder={folder}
        kinds={kinds}
        onFolder={setFolder}
        onPick={picks ? (entry) => answer(entry.path) : undefined}
      />
    </Dialog>
  );
}

/** It asks for a folder if "folder" is among the kinds, and for a new file if given an extension. */
export function askFile(
  title: string,
  kinds: Entry["kind"][],
  extension?: string,
): Promise<string | null> {
  return showDialog<string>((answer) => (
    <FileDialog key={title} title={title} kinds={kinds} extension={extension} answer={answer} />
  ));
}
