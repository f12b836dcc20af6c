import { signal } from "@preact/signals";
import type { Problem } from "../protocol";
import { Refusal } from "../server/api";

export type Notice = Pick<Problem, "severity" | "message" | "remedy">;

const SHOWN_MS = 8000;

export const notices = signal<Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.value = notices.peek().filter((other) => other !== notice);
}

export function notify(notice: Notice): void {
  const others = notices.peek().filter((other) => other.message !== notice.message);
  notices.value = [...others.slice(-3), notice];
  setTimeout(() => dismiss(notice), SHOWN_MS);
}

export function advise(message: string, remedy: string): void {
  notify({ severity: "warning", message, remedy });
}

export function report(error: unknown): void {
  if (error instanceof Refusal) notify(error.problem);
  else notify({ severity: "error", message: String(error), remedy: "" });
}
