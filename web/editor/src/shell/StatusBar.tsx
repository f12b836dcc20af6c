import { Gamepad2, TriangleAlert, VolumeX, X } from "lucide-preact";
import type { JSX } from "preact";
import { capitalized, count } from "../model/words";
import { games, job, problems, server } from "../server/state";
import { Button } from "../ui/Button";
import { cancelJob, showJobReport, showReport } from "./jobs";

function JobStatus(): JSX.Element | null {
  if (!job.value) return null;
  const { kind, state, fraction, text } = job.value;
  if (state === "running") {
    return (
      <>
        <progress aria-label={capitalized(kind)} value={fraction} />
        <Button icon={X} label={`Cancel ${kind}`} onClick={cancelJob} />
        <span class="clip">{text}</span>
      </>
    );
  }
  return (
    <button class={`clip ${state}`} onClick={showJobReport}>
      {`${capitalized(kind)} ${state}: ${text}`}
    </button>
  );
}

function Link(): JSX.Element {
  const port = server.value?.linkPort ?? null;
  const players = games.value.map(
    (game) => `${game.name}: ${game.path}${game.matches ? "" : " (other music)"}`,
  );
  const idle = port === null ? "No link" : `Link on port ${port}`;
  return (
    <span class={`row ${players.length > 0 ? "linked" : ""}`} title={players.join("\n")}>
      <Gamepad2 />
      {players.length > 0 ? `${count(players.length, "player")} linked` : idle}
    </span>
  );
}

export function StatusBar(): JSX.Element {
  const audio = server.value?.audio;
  const found = problems.value;
  return (
    <footer class="status-bar row">
      <div class="row grow" role="status" aria-label="Job">
        <JobStatus />
      </div>
      {found.length > 0 && (
        <button
          class="row warning"
          onClick={() => showReport("Problems", "Click one to go to it.", found)}
        >
          <TriangleAlert />
          {count(found.length, "problem")}
        </button>
      )}
      {audio && !audio.device && (
        <span class="row warning" title={audio.why}>
          <VolumeX /> No sound device
        </span>
      )}
      <Link />
      {audio && <span>{audio.sampleRate / 1000} kHz</span>}
    </footer>
  );
}
