import type { JSX } from "preact";
import type { Track } from "../model/types";
import { update } from "../server/edits";
import { Button } from "../ui/Button";

export function MuteSolo({ track, index }: { track: Track; index: number }): JSX.Element {
  const at = `/tracks/${index}`;
  return (
    <span class="mute-solo">
      <Button
        label="Mute"
        class="mute"
        pressed={!!track.mute}
        onClick={() => update(at, { mute: !track.mute })}
      >
        M
      </Button>
      <Button
        label="Solo"
        class="solo"
        pressed={!!track.solo}
        onClick={() => update(at, { solo: !track.solo })}
      >
        S
      </Button>
    </span>
  );
}
