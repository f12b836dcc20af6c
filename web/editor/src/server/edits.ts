import { computed, signal } from "@preact/signals";
import type { Action, Content, Edit, Fields, Pointer } from "../protocol";
import { change, enqueue } from "./queue";
import { content, info } from "./state";

/** A function is asked for its edit once those before it are done. `done` runs on success. */
export function edit(wanted: Edit | (() => Edit | null), done?: () => void): void {
  const gesture = typeof wanted === "function" ? undefined : wanted.gesture;
  enqueue(async () => {
    const request = typeof wanted === "function" ? wanted() : wanted;
    if (!request) return;
    await change("edit", { ...request, revision: info.peek()?.revision });
    done?.();
  }, gesture?.toString());
}

export function together(label: string, actions: Action[]): Edit | null {
  return actions.length > 0 ? { action: "batch", label, actions } : null;
}

export function update(at: Pointer, fields: Fields, gesture?: number): void {
  edit({ action: "update", at, fields, gesture });
}

export function remove(at: Pointer): void {
  edit({ action: "remove", at });
}

// From the clock, so that two tabs do not share one.
let lastGesture = Date.now() * 1000;

/** Edits with one gesture make one undo step. */
export function newGesture(): number {
  return ++lastGesture;
}

/** What a drag would do, shown until the document has it or has refused it. */
export class Preview<Value> {
  private readonly held = signal<{ value: Value; over: Content | null } | null>(null);
  private readonly shown = computed(() => {
    const held = this.held.value;
    return held?.over === content.value ? held.value : null;
  });

  get value(): Value | null {
    return this.shown.value;
  }

  show(value: Value): void {
    this.held.value = { value, over: content.peek() };
  }

  readonly clear = (): void => {
    this.held.value = null;
  };

  commit(make: (value: Value) => Edit | null, done?: () => void): void {
    const held = this.held.peek();
    if (!held) return;
    edit(() => make(held.value), done);
    enqueue(() => {
      if (this.held.peek() === held) this.clear();
    });
  }
}
