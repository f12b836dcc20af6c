import type { JSX } from "preact";
import { sectionName } from "../model/adaptive";
import { pendingText } from "../model/sentences";
import type { Target } from "../protocol";
import { change, command, enqueue } from "../server/queue";
import { games, info, kind, now, target } from "../server/state";
import { Button, Tabs } from "../ui/Button";
import { Select } from "../ui/fields";
import { Group } from "../ui/Group";

const MODES: [Target, string][] = [
  ["live", "Live"],
  ["baked", "Baked"],
];

function aim(at: Target): void {
  command({ command: "target", target: at });
}

export function Position(): JSX.Element {
  const state = now.value;
  const playing = state && state.state !== "stopped";
  const where = state?.adaptive && state.section !== null ? sectionName(state.section) : "Timeline";
  return (
    <div class="position" role="status" aria-live="off" aria-label="Position">
      <strong class="clip">{playing ? where : "Stopped"}</strong>
      {playing && (
        <span>{`${state.bar}.${state.beat}${state.state === "paused" ? " paused" : ""}`}</span>
      )}
      {playing && !state.pending && <span>{Math.round(state.tempo)} BPM</span>}
      {playing && state.pending && <span class="pending clip">{pendingText(state.pending)}</span>}
    </div>
  );
}

function LastBake(): JSX.Element {
  const bake = info.value?.bake;
  const time =
    bake &&
    new Date(bake.time * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return (
    <div class="row">
      <small>{time ? `Last bake ${time}` : "Not baked yet"}</small>
      {bake?.outOfDate && <span class="badge warning">out of date</span>}
    </div>
  );
}

export function NowGroup(): JSX.Element {
  const inGame = typeof target.value === "number";
  const players = games.value
    .filter((game) => game.matches)
    .map((game): [Target, string] => [game.id, game.name]);
  return (
    <Group title="Now">
      <div class="now">
        <div class="row">
          {kind.value === "song" && (
            <Tabs
              label="Audition"
              class="segments"
              options={MODES}
              value={target.value}
              onChange={aim}
            />
          )}
          <span class="label">Target</span>
          <Select
            label="Target"
            value={inGame ? target.value : "live"}
            options={[["live", "Editor"], ...players]}
            onChange={aim}
          />
        </div>
        <Position />
        {inGame && (
          <Button
            label="Copy to Defaults"
            class="framed"
            onClick={() => enqueue(() => change("keep", {}))}
          />
        )}
        {kind.value === "song" && <LastBake />}
      </div>
    </Group>
  );
}
