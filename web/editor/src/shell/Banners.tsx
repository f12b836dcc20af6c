import { TriangleAlert } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { call } from "../server/api";
import { enqueue } from "../server/queue";
import { connection, info } from "../server/state";
import { Button } from "../ui/Button";
import { revert } from "./documents";

const TROUBLES = {
  lost: "The editor’s program is not answering. If it has ended, start it again: it keeps unsaved work.",
  refused: "This address is no longer valid. Open the one that “attacca edit” printed.",
};

function Banner({ text, children }: { text: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="banner row" role="alert">
      <TriangleAlert />
      <span class="grow">{text}</span>
      {children}
    </div>
  );
}

function recover(accept: boolean): void {
  enqueue(() => call("recover", { accept }));
}

export function Banners(): JSX.Element {
  const state = connection.value;
  const { recoverable, changedOutside, readOnly } = info.value ?? {};
  return (
    <div>
      {(state === "lost" || state === "refused") && <Banner text={TROUBLES[state]} />}
      {recoverable && (
        <Banner text="The editor ended before your last changes were saved.">
          <Button label="Discard Them" class="framed" onClick={() => recover(false)} />
          <Button label="Recover Them" class="primary" onClick={() => recover(true)} />
        </Banner>
      )}
      {changedOutside && (
        <Banner text="Another program has changed this file.">
          <Button
            label="Overwrite It"
            class="framed"
            onClick={() => enqueue(() => call("save", { overwrite: true }))}
          />
          <Button label="Read It Again" class="primary" onClick={revert} />
        </Banner>
      )}
      {readOnly && (
        <Banner text="A newer Attacca wrote this file, so it can be played but not changed." />
      )}
    </div>
  );
}
