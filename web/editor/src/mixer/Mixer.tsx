import type { JSX } from "preact";
import { song, tracks } from "../model/song";
import { DevicePanel } from "./DevicePanel";
import { MasterStrip, TrackStrip } from "./Strip";

export function Mixer(): JSX.Element {
  return (
    <section class="mixer" aria-label="Mixer">
      <div class="strips">
        {tracks.value.map((track, index) => (
          <TrackStrip track={track} index={index} />
        ))}
      </div>
      <MasterStrip master={song.value.master ?? {}} />
      <DevicePanel />
    </section>
  );
}
