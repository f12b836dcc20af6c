import { signal } from "@preact/signals";
import { FolderOpen, Plus } from "lucide-preact";
import type { JSX } from "preact";
import { addInstrumentTrack } from "../arrange/trackActions";
import { addInsert } from "../mixer/inserts";
import { fileName, relativePath } from "../model/paths";
import { currentTrack, selectedTrack } from "../model/selection";
import { trackName } from "../model/song";
import type { CatalogItem } from "../protocol";
import { soundBriefly } from "../roll/audition";
import { call } from "../server/api";
import { edit } from "../server/edits";
import { catalog, plugins, useAnswer } from "../server/remote";
import { path, server } from "../server/state";
import { askFile } from "../shell/FileBrowser";
import { Button, Tabs } from "../ui/Button";
import { Group } from "../ui/Group";

type Shelf = "instruments" | "effects" | "plugins";

const SHELVES: [Shelf, string][] = [
  ["instruments", "Instruments"],
  ["effects", "Effects"],
  ["plugins", "Plugins"],
];

const shelf = signal<Shelf>("instruments");
const search = signal("");
const ownBanks = signal<{ name: string; path: string }[]>([]);

// A bank in an opened folder moves with the song; an installed one stays where it is.
function portable({ value }: CatalogItem): CatalogItem["value"] {
  const { file } = value;
  const near =
    typeof file === "string" && server.value?.folders.some((each) => file.startsWith(`${each}/`));
  return near ? { ...value, file: relativePath(file, path.value) } : value;
}

function pickInstrument(item: CatalogItem): void {
  const instrument = portable(item);
  if (!currentTrack.value || currentTrack.value.kind === "audio") {
    return addInstrumentTrack(item.name, instrument);
  }
  const at = `/tracks/${selectedTrack.value}`;
  edit({ action: "update", at, fields: { instrument }, label: "Change instrument" }, () =>
    soundBriefly(60, 100),
  );
}

function pickEffect(item: CatalogItem): void {
  addInsert(currentTrack.value ? `/tracks/${selectedTrack.value}` : "/master", item);
}

function matches(item: CatalogItem): boolean {
  const words = search.value.toLowerCase().split(/\s+/);
  return words.every((word) => `${item.group} ${item.name}`.toLowerCase().includes(word));
}

interface Props {
  items: CatalogItem[];
  effects?: boolean;
}

function Items({ items, effects }: Props): JSX.Element {
  const inUse = JSON.stringify(currentTrack.value?.instrument);
  return (
    <ul class="catalog">
      {items.filter(matches).map((item) => (
        <li
          class="row"
          aria-label={item.name}
          aria-current={!effects && JSON.stringify(portable(item)) === inUse}
        >
          <button class="name grow" onClick={() => (effects ? pickEffect : pickInstrument)(item)}>
            <span class="clip">{item.name}</span>
            {"plugin" in item.value && <small class="clip">{item.group}</small>}
          </button>
          {effects ? (
            <Button
              icon={Plus}
              label="Add to the master"
              onClick={() => addInsert("/master", item)}
            />
          ) : (
            <Button
              icon={Plus}
              label="Add as a new track"
              onClick={() => addInstrumentTrack(item.name, portable(item))}
            />
          )}
        </li>
      ))}
    </ul>
  );
}

function Grouped({ items, effects }: Props): JSX.Element {
  return (
    <>
      {[...new Set(items.filter(matches).map((item) => item.group))].map((group) => (
        <Group key={group} title={group}>
          <Items items={items.filter((item) => item.group === group)} effects={effects} />
        </Group>
      ))}
    </>
  );
}

function Presets({ bank }: { bank: string }): JSX.Element {
  return (
    <Items items={useAnswer(() => call("presets", { path: bank }), [bank])?.instruments ?? []} />
  );
}

async function openBank(): Promise<void> {
  const bank = await askFile("Open a sound bank", ["bank"]);
  if (bank === null) return;
  const others = ownBanks.value.filter((other) => other.path !== bank);
  ownBanks.value = [...others, { name: fileName(bank), path: bank }];
}

function Instruments(): JSX.Element {
  const installed = catalog()?.banks ?? [];
  return (
    <>
      <Grouped items={catalog()?.instruments ?? []} />
      {[...installed, ...ownBanks.value].map((bank) => (
        <Group
          key={bank.path}
          title={bank.name}
          folded={installed.includes(bank) && search.value === ""}
        >
          <Presets bank={bank.path} />
        </Group>
      ))}
      <Button icon={FolderOpen} label="Open a sound bank" onClick={() => void openBank()}>
        Open a SoundFont or SFZ…
      </Button>
    </>
  );
}

function Plugins(): JSX.Element {
  const found = plugins();
  if (!found) return <p class="hint">Looking for plugins…</p>;
  return (
    <>
      <Group
        title="Instruments"
        count={found.instruments.length}
        hint="No VST3 or CLAP instrument was found."
      >
        <Items items={found.instruments} />
      </Group>
      <Group title="Effects" count={found.effects.length} hint="No VST3 or CLAP effect was found.">
        <Items items={found.effects} effects />
      </Group>
    </>
  );
}

export function Browser(): JSX.Element {
  const track = currentTrack.value;
  return (
    <>
      <div class="browser-head">
        <Tabs
          label="Shelf"
          class="segments"
          options={SHELVES}
          value={shelf.value}
          onChange={(to) => (shelf.value = to)}
        />
        <input
          class="field"
          type="search"
          aria-label="Search"
          placeholder="Search"
          value={search.value}
          onInput={(event) => (search.value = event.currentTarget.value)}
        />
        {track && <small class="clip">What you click goes on the track “{trackName(track)}”</small>}
      </div>
      <div class="scrolls">
        {shelf.value === "instruments" && <Instruments />}
        {shelf.value === "effects" && <Grouped items={catalog()?.effects ?? []} effects />}
        {shelf.value === "plugins" && <Plugins />}
      </div>
    </>
  );
}
