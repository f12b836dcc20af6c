// Requests go one at a time, so each sees the document as the one before it left it.
import { computed, effect, signal } from "@preact/signals";
import type { Command, Routes } from "../protocol";
import { report } from "../ui/notices";
import { call } from "./api";
import { connection, info, now, openings } from "./state";

export const busy = signal(false);

const waiting: { run: () => unknown; key?: string }[] = [];

/** A task replaces a waiting one with the same key: a drag sends only its latest value. */
export function enqueue(run: () => unknown, key?: string): void {
  if (key !== undefined && waiting.at(-1)?.key === key) waiting.pop();
  waiting.push({ run, key });
  if (!busy.peek()) void drain();
}

async function drain(): Promise<void> {
  busy.value = true;
  for (let task = waiting.shift(); task; task = waiting.shift()) {
    try {
      await task.run();
    } catch (error) {
      report(error);
    }
  }
  busy.value = false;
}

async function until(holds: () => boolean): Promise<void> {
  let stop: (() => void) | undefined;
  await new Promise<void>((resolve) => {
    stop = effect(() => {
      if (holds() || connection.value !== "open") resolve();
    });
  });
  stop?.();
}

/** Ends once the page has the change, which comes by another connection than the reply. */
export async function change<Name extends "edit" | "undo" | "redo" | "keep">(
  name: Name,
  request: Routes[Name][0],
): Promise<void> {
  const opening = openings.peek();
  const { revision } = await call(name, request);
  await until(() => openings.value !== opening || (info.value?.revision ?? 0) >= revision);
}

const commandFrame = signal(0);

/** Whether `now` has yet to show the last command. */
export const lagging = computed(
  () => connection.value === "open" && (now.value?.frame ?? 0) < commandFrame.value,
);

// A sound device that has stalled must not hold up the queue, where a save may wait.
const LONGEST_LAG_MS = 10000;

/** A function is asked for its command once `now` shows those before it. */
export function command(wanted: Command | (() => Command), key?: string): void {
  enqueue(async () => {
    if (typeof wanted === "function") {
      const late = new Promise((resolve) => setTimeout(resolve, LONGEST_LAG_MS));
      await Promise.race([until(() => !lagging.value), late]);
    }
    const request = typeof wanted === "function" ? wanted() : wanted;
    commandFrame.value = (await call("command", request)).frame;
  }, key);
}
