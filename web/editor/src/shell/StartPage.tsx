import { FilePlus, Layers, Piano, Sparkles } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { server } from "../server/state";
import { DOCUMENT_KINDS, importMidi, importStems, newSong, openDemo, openEntry } from "./documents";
import { FileBrowser } from "./FileBrowser";

const WAYS_IN = [
  { Icon: FilePlus, title: "New song", text: "Write notes, then bake them to stems", run: newSong },
  { Icon: Sparkles, title: "The demo", text: "A finished piece to play with", run: openDemo },
  {
    Icon: Layers,
    title: "Import stems",
    text: "A folder exported from your DAW",
    run: importStems,
  },
  { Icon: Piano, title: "Import MIDI", text: "A MIDI file becomes a song", run: importMidi },
];

export function StartPage(): JSX.Element {
  const [folder, setFolder] = useState(server.value?.folders[0] ?? "");
  return (
    <main class="start">
      <header class="row">
        <img src="icon.svg" alt="" />
        <div>
          <h1>Attacca</h1>
          <p>Adaptive music for games · {server.value?.version}</p>
        </div>
      </header>
      <section>
        <h2>Start</h2>
        {WAYS_IN.map(({ Icon, title, text, run }) => (
          <button class="card" aria-label={title} onClick={run}>
            <Icon />
            <span>
              <strong>{title}</strong>
              <small>{text}</small>
            </span>
          </button>
        ))}
      </section>
      <section>
        <h2>Open</h2>
        <FileBrowser
          folder={folder}
          kinds={[...DOCUMENT_KINDS, "midi"]}
          onFolder={setFolder}
          onPick={openEntry}
        />
      </section>
    </main>
  );
}
