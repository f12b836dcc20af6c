import { computed, signal } from "@preact/signals";
import { ChevronDown } from "lucide-preact";
import type { FunctionComponent, JSX } from "preact";
import { AdaptivePanel } from "../adaptive/AdaptivePanel";
import { Arrangement } from "../arrange/Arrangement";
import { Browser } from "../browser/Browser";
import { CurveEditor, CurveTools } from "../curves/CurveEditor";
import { Graph } from "../graph/Graph";
import { Mixer } from "../mixer/Mixer";
import { bottomTab, sideTab, type BottomTab } from "../model/selection";
import { PianoRoll, PianoRollTools } from "../roll/PianoRoll";
import { kind } from "../server/state";
import { StemEditor, StemTools } from "../stems/StemEditor";
import { StemGrid } from "../stems/StemGrid";
import { Button, Tabs } from "../ui/Button";
import { Splitter } from "../ui/Splitter";

const PANES: Record<
  BottomTab,
  { title: string; Body: FunctionComponent; Tools?: FunctionComponent }
> = {
  roll: { title: "Piano Roll", Body: PianoRoll, Tools: PianoRollTools },
  mixer: { title: "Mixer", Body: Mixer },
  stem: { title: "Stem", Body: StemEditor, Tools: StemTools },
  curves: { title: "Curves", Body: CurveEditor, Tools: CurveTools },
  graph: {
    title: "Graph",
    Body: Graph,
    Tools: () => <small>Drag from one section to another to add a transition</small>,
  },
};

const SIDE_TABS: [typeof sideTab.value, string][] = [
  ["browser", "Browser"],
  ["adaptive", "Adaptive"],
];

const bottomHeight = signal(Math.round(innerHeight * 0.4));
const sideWidth = signal(innerWidth < 1600 ? 316 : 372);
const bottomStyle = computed(() => (bottomTab.value ? `height: ${bottomHeight.value}px` : ""));
const sideStyle = computed(() => `width: ${sideWidth.value}px`);

function BottomPane(): JSX.Element {
  const own: BottomTab[] = kind.value === "song" ? ["roll", "mixer"] : ["stem"];
  const pane = bottomTab.value && PANES[bottomTab.value];
  return (
    <div class="bottom" style={bottomStyle}>
      {pane && (
        <Splitter label="Height of the bottom pane" size={bottomHeight} axis="y" min={160} />
      )}
      <header class="pane-bar row">
        <Tabs
          label="Bottom pane"
          class="tabs"
          options={own.concat("curves", "graph").map((tab) => [tab, PANES[tab].title])}
          value={bottomTab.value}
          onChange={(tab) => (bottomTab.value = tab)}
        />
        <div class="tools row grow">{pane?.Tools && <pane.Tools />}</div>
        {pane && (
          <Button
            icon={ChevronDown}
            label="Hide the pane"
            onClick={() => (bottomTab.value = null)}
          />
        )}
      </header>
      {pane && <pane.Body />}
    </div>
  );
}

function SidePane(): JSX.Element | null {
  if (!sideTab.value) return null;
  return (
    <aside class="side" style={sideStyle}>
      <Splitter label="Width of the side pane" size={sideWidth} axis="x" min={290} />
      <header class="pane-bar row">
        <Tabs
          label="Side pane"
          class="tabs"
          options={SIDE_TABS.slice(kind.value === "song" ? 0 : 1)}
          value={sideTab.value}
          onChange={(tab) => (sideTab.value = tab)}
        />
      </header>
      {sideTab.value === "browser" ? <Browser /> : <AdaptivePanel />}
    </aside>
  );
}

/** The panes of a song or a manifest. */
export function Workspace(): JSX.Element {
  return (
    <main class="workspace">
      <div class="middle">
        {kind.value === "song" ? <Arrangement /> : <StemGrid />}
        <BottomPane />
      </div>
      <SidePane />
    </main>
  );
}
