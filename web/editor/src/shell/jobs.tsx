// Bake, check, pack and render: one at a time, on the server.
import { computed, effect, signal, untracked } from "@preact/signals";
import { ProblemList } from "../adaptive/Problems";
import { capitalized } from "../model/words";
import type { JobKind, Problem } from "../protocol";
import { call } from "../server/api";
import { enqueue } from "../server/queue";
import { job } from "../server/state";
import { Dialog, showDialog } from "../ui/Dialog";

export const runningJob = computed(() => (job.value?.state === "running" ? job.value.kind : null));

/** The job whose outcome this tab is waiting for. */
const awaited = signal<number | null>(null);

export function cancelJob(): void {
  enqueue(() => call("cancel", {}));
}

/** Asking for the job that is running cancels it. */
export function toggleJob(kind: JobKind): void {
  if (runningJob.value === kind) cancelJob();
  else enqueue(async () => (awaited.value = (await call("job", { kind })).id));
}

export function showReport(title: string, summary: string, problems: Problem[]): void {
  void showDialog((answer) => (
    <Dialog key={title} title={title} wide={problems.length > 0}>
      <p>{summary}</p>
      <ProblemList problems={problems} onPicked={() => answer(null)} />
    </Dialog>
  ));
}

export function showJobReport(): void {
  if (!job.value) return;
  const { kind, state, text, problems } = job.value;
  showReport(capitalized(kind) + (state === "failed" ? " failed" : ""), text, problems);
}

effect(() => {
  const latest = job.value;
  if (latest?.id !== awaited.value || latest.state === "running") return;
  awaited.value = null;
  const asked = latest.kind === "check" && latest.state === "done";
  if (asked || latest.state === "failed") untracked(showJobReport);
});
