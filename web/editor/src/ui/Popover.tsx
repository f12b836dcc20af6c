import { Trash, X } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { Button } from "./Button";
import { TextField } from "./fields";
import { closeFloating, openFloating, type Anchor } from "./floating";

interface Props {
  title: string;
  children: ComponentChildren;
  onDelete?: () => void;
}

export function Popover({ title, children, onDelete }: Props): JSX.Element {
  function remove(): void {
    closeFloating();
    onDelete?.();
  }
  return (
    <div class="popover" role="dialog" aria-label={title}>
      <header>
        <h2 class="grow">{title}</h2>
        {onDelete && <Button icon={Trash} label="Delete" onClick={remove} />}
        <Button icon={X} label="Close" onClick={closeFloating} />
      </header>
      <div class="form">{children}</div>
    </div>
  );
}

export function Row(props: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    <>
      <span class="label">{props.label}</span>
      <div class="row">{props.children}</div>
    </>
  );
}

export function askName(anchor: Anchor, name: string, done: (name: string) => void): void {
  openFloating(
    anchor,
    <div class="popover name" onKeyDown={(event) => event.key === "Enter" && closeFloating()}>
      <TextField label="Name" value={name} first onCommit={(text) => text && done(text)} />
    </div>,
  );
}
