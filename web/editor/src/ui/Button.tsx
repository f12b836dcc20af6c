import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";

interface Props {
  /** Its name, which is also its text unless it has an icon or children. */
  label: string;
  icon?: LucideIcon;
  children?: ComponentChildren;
  hint?: string;
  class?: string;
  pressed?: boolean;
  disabled?: boolean;
  onClick: (button: HTMLElement, event: MouseEvent) => void;
}

export function Button({ icon: Icon, ...props }: Props): JSX.Element {
  const text = props.children ?? (!Icon && props.label);
  return (
    <button
      class={`button ${text ? "" : "icon"} ${props.class ?? ""}`}
      aria-label={props.label}
      aria-pressed={props.pressed}
      title={props.hint ?? props.label}
      disabled={props.disabled}
      onClick={(event) => props.onClick(event.currentTarget, event)}
    >
      {Icon && <Icon />}
      {text}
    </button>
  );
}

interface TabsProps<Value> {
  label: string;
  options: [Value, string][];
  value: Value | null;
  class: "tabs" | "segments";
  onChange: (value: Value) => void;
}

export function Tabs<Value>(props: TabsProps<Value>): JSX.Element {
  return (
    <div class={props.class} role="tablist" aria-label={props.label}>
      {props.options.map(([value, text]) => (
        <button
          role="tab"
          aria-selected={value === props.value}
          onClick={() => props.onChange(value)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}
