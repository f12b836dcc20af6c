// Requests go one at a time, so each sees the document as the one before it left it.
import { effect, signal } from "@preact/signals";
import type { Command, Routes } from "../protocol";
import { report } from "../ui/notices";
import { call } from "./api";
import { connection, info, openings } from "./state";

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

/** Ends once the page has the change, which comes by another connection than the reply. */
export async function change<Name extends "edit" | "undo" | "redo" | "keep">(
  name: Name,
  request: Routes[Name][0],
): Promise<void> {
  const opening = openings.peek();
  const { revision } = await call(name, request);
  let stop: (() => void) | undefined;
  await new Promise<void>((resolve) => {
    stop = effect(() => {
      const gone = connection.value !== "open" || openings.value !== opening;
      if (gone || (info.value?.revision ?? 0) >= revision) resolve();
    });
  });
  stop?.();
}

export function command(request: Command, key?: string): void {
  enqueue(() => call("command", request), key);
}
