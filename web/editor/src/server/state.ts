// The server's state, as its events tell it.
import { batch, computed, signal } from "@preact/signals";
import type { Content, DocumentInfo, Events, Game, Job, Now, Problem } from "../protocol";
import type { RuleState, State } from "../protocol";
import { notify } from "../ui/notices";
import { token } from "./api";
import { applyPatch } from "./patch";

export const connection = signal<"connecting" | "open" | "lost" | "refused">("connecting");
export const server = signal<Pick<State, "version" | "folders" | "audio" | "linkPort"> | null>(
  null,
);
/** Rises whenever the whole state arrives: revisions from before then mean nothing. */
export const openings = signal(0);
export const info = signal<DocumentInfo | null>(null);
export const content = signal<Content | null>(null);
export const problems = signal<Problem[]>([]);
export const now = signal<Now | null>(null);
export const ruleStates = signal<RuleState[]>([]);
export const games = signal<Game[]>([]);
export const job = signal<Job | null>(null);

// These change seldom, so what reads them is spared the stream of `now` events.
export const kind = computed(() => info.value?.kind);
export const path = computed(() => info.value?.path ?? "");
export const sourcesRevision = computed(() => info.value?.sourcesRevision);
export const target = computed(() => now.value?.target ?? "live");
export const sounding = computed(() => (now.value?.state ?? "stopped") !== "stopped");
export const paused = computed(() => now.value?.state === "paused");
export const adapting = computed(() => sounding.value && now.value?.adaptive === true);
export const recording = computed(() => now.value?.recording === true);
export const clicking = computed(() => now.value?.click === true);
export const playhead = computed(() => now.value?.tick ?? null);
export const currentSection = computed(() => (adapting.value ? now.value?.section : null) ?? null);
export const pendingSection = computed(() => now.value?.pending?.section ?? null);

const handlers: { [Name in keyof Events]: (data: Events[Name]) => void } = {
  state(state) {
    const { version, folders, audio, linkPort } = state;
    server.value = { version, folders, audio, linkPort };
    openings.value++;
    info.value = state.document;
    content.value = state.content;
    problems.value = state.problems;
    now.value = state.now;
    ruleStates.value = state.rules;
    games.value = state.games;
    job.value = state.job;
    connection.value = "open";
  },
  patch({ patch, document }) {
    content.value = applyPatch(content.value ?? {}, patch);
    info.value = document;
  },
  document: (data) => (info.value = data),
  problems: (data) => (problems.value = data),
  now: (data) => (now.value = data),
  rules: (data) => (ruleStates.value = data),
  games: (data) => (games.value = data),
  job: (data) => (job.value = data),
  notice: notify,
};

export function connect(): void {
  const source = new EventSource(`/api/events?token=${encodeURIComponent(token)}`);
  for (const [name, handle] of Object.entries(handlers)) {
    source.addEventListener(name, (event: MessageEvent<string>) => {
      batch(() => handle(JSON.parse(event.data) as never));
    });
  }
  source.onerror = () => {
    connection.value = source.readyState === EventSource.CLOSED ? "refused" : "lost";
  };
}
