import { Check, ChevronRight } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { clamp } from "../model/maths";
import { closeFloating, openFloating, type Anchor } from "./floating";

export interface MenuEntry {
  label: string;
  run?: () => void;
  items?: MenuItem[];
  keys?: string;
  checked?: boolean;
  disabled?: boolean;
  color?: string;
}

/** A dash is a separator, and false is left out. */
export type MenuItem = MenuEntry | "-" | false;

export function openMenu(anchor: Anchor, items: MenuItem[]): void {
  if (anchor instanceof MouseEvent) anchor.preventDefault();
  if (items.length > 0) openFloating(anchor, <Menu items={items} />);
}

function moveFocus(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  event.stopPropagation();
  const menu = event.currentTarget as HTMLElement;
  const entries = [...menu.querySelectorAll<HTMLElement>(":scope > * > button:enabled")];
  const index = entries.indexOf(document.activeElement as HTMLElement);
  entries.at((index < 0 ? Math.min(step, 0) : index + step) % entries.length)?.focus();
}

function Menu({ items, nested }: { items: MenuItem[]; nested?: boolean }): JSX.Element {
  const [open, setOpen] = useState(-1);
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const menu = ref.current;
    const row = menu?.parentElement?.getBoundingClientRect();
    if (!nested || !menu || !row) return;
    const fits = row.right + menu.offsetWidth < innerWidth;
    menu.style.left = `${fits ? row.right : row.left - menu.offsetWidth}px`;
    menu.style.top = `${clamp(row.top - 5, 0, innerHeight - menu.offsetHeight - 6)}px`;
  }, []);

  function choose(item: MenuEntry, index: number): void {
    setOpen(index);
    if (item.items) return;
    closeFloating();
    item.run?.();
  }

  return (
    <div ref={ref} class="menu" role="menu" tabIndex={-1} data-first onKeyDown={moveFocus}>
      {items.map((item, index) =>
        item === "-" ? (
          <hr />
        ) : (
          item && (
            <div onPointerEnter={() => setOpen(index)}>
              <button
                role={item.checked === undefined ? "menuitem" : "menuitemcheckbox"}
                aria-label={item.label}
                aria-checked={item.checked}
                disabled={item.disabled}
                onClick={() => choose(item, index)}
              >
                <span class="tick">{item.checked && <Check />}</span>
                {item.color && <i class="dot" style={{ "--color": item.color }} />}
                <span class="grow">{item.label}</span>
                {item.keys && <kbd>{item.keys}</kbd>}
                {item.items && <ChevronRight />}
              </button>
              {item.items && open === index && <Menu items={item.items} nested />}
            </div>
          )
        ),
      )}
    </div>
  );
}
