import type { JSX } from "preact";
import type { Signature } from "../model/types";
import { TextField } from "../ui/fields";
import { advise } from "../ui/notices";

interface Props {
  value: Signature | null | undefined;
  placeholder: string;
  onCommit: (signature: Signature | null) => void;
}

export function SignatureField({ value, placeholder, onCommit }: Props): JSX.Element {
  function commit(text: string): void {
    const parts = /^(\d+)\s*\/\s*(\d+)$/.exec(text);
    if (parts) onCommit([Number(parts[1]), Number(parts[2])]);
    else if (text === "") onCommit(null);
    else advise(`"${text}" is not a time signature`, "write it like 3/4 or 6/8");
  }
  return (
    <TextField
      label="Time signature"
      class="number"
      value={value?.join("/") ?? ""}
      placeholder={placeholder}
      onCommit={commit}
    />
  );
}
