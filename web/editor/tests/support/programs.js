// The built programs, each run with no sound card.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { env } from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, URL } from "node:url";

export const root = fileURLToPath(new URL("../../../..", import.meta.url));
export const build = env.ATTACCA_BUILD ?? join(root, "build");
export const PATIENCE_MS = Number(env.ATTACCA_PATIENCE_MS ?? 60000);

/** Gives the first truthy answer. Nothing here assumes how long anything takes. */
export async function until(what, ask) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(20)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`gave up waiting for ${what}`);
}

export function attacca(...words) {
  return execFileSync(join(build, "attacca"), words, { maxBuffer: 1 << 28, stdio: "pipe" });
}

/** Starts a program that runs until it is stopped. `output` is what it has printed so far. */
export function start(program, words, settings = {}) {
  const child = spawn(program, words, {
    env: { ...env, SDL_AUDIODRIVER: "dummy", JACK_NO_START_SERVER: "1", ...settings },
  });
  const ended = once(child, "close");
  const running = {
    ended,
    output: "",
    messages: "",
    async stop(signal = "SIGINT") {
      child.kill(signal);
      await ended;
    },
  };
  child.stdout.on("data", (text) => (running.output += text));
  child.stderr.on("data", (text) => (running.messages += text));
  return running;
}

export function startGame(music, port) {
  return start(join(build, "examples/game_loop"), [music, "--link", String(port)]);
}
