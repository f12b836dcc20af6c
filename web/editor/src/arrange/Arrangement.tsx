import { Magnet, Maximize, ZoomIn, ZoomOut } from "lucide-preact";
import type { JSX } from "preact";
import { SNAPS } from "../timeline/grid";
import { Playhead, Scrollbar } from "../timeline/Overlays";
import { Ruler } from "../timeline/Ruler";
import { Button } from "../ui/Button";
import { Select } from "../ui/fields";
import { Surface } from "../ui/Surface";
import { clipGestures } from "./clipGestures";
import { drawClips } from "./drawClips";
import { drawLane } from "./drawLane";
import { laneGestures } from "./laneGestures";
import { TrackHeaders } from "./TrackHeaders";
import { fitSong, resized, snap, view } from "./view";

export function Arrangement(): JSX.Element {
  return (
    <section class="arrangement" aria-label="Arrangement">
      <div class="corner">
        <Magnet />
        <Select
          label="Snap"
          value={snap.value}
          options={SNAPS}
          onChange={(to) => (snap.value = to)}
        />
        <span class="grow" />
        <Button icon={ZoomOut} label="Zoom out" onClick={() => view.zoom(1 / 1.5)} />
        <Button icon={ZoomIn} label="Zoom in" onClick={() => view.zoom(1.5)} />
        <Button icon={Maximize} label="Zoom to fit" onClick={fitSong} />
      </div>
      <Ruler label="Ruler" view={view} snap={snap.value} />
      <div class="lane-head">
        <span>Sections</span>
        <small>Markers</small>
      </div>
      <div class="lane">
        <Surface label="Sections lane" draw={drawLane} wheel={view.wheel} {...laneGestures} />
      </div>
      <TrackHeaders />
      <div class="canvas-area">
        <Surface
          label="Clips"
          draw={drawClips}
          wheel={view.wheel}
          resized={resized}
          {...clipGestures}
        />
        <Scrollbar view={view} axis="x" />
        <Scrollbar view={view} axis="y" />
      </div>
      <Playhead view={view} follows />
    </section>
  );
}
