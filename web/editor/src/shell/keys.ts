import { isDialogOpen } from "../ui/Dialog";
import { closeFloating, isFloating } from "../ui/floating";
import { applies, commands, type UserCommand } from "./commands";

const STEPS_IN_HISTORY = /^Mod\+(Shift\+)?[YZ]$/;

function nameOf(event: KeyboardEvent): string {
  const key =
    event.code === "Space" ? "Space" : event.key.length === 1 ? event.key.toUpperCase() : event.key;
  // Which signs need Shift depends on the keyboard.
  const sign = /^[^A-Z]$/.test(key);
  const held = [
    (event.ctrlKey || event.metaKey) && "Mod",
    event.altKey && "Alt",
    event.shiftKey && !sign && "Shift",
  ];
  return [...held.filter(Boolean), key].join("+");
}

/** Whether the key belongs to what has the focus. */
function isTaken(name: string, focused: Element | null): boolean {
  if (name === "Mod+S" || name === "Mod+B") return false;
  if (focused instanceof HTMLInputElement) return focused.type !== "checkbox" || name === "Space";
  if (focused instanceof HTMLSelectElement && /^(Arrow|Home)/.test(name)) return true;
  return isFloating() && !STEPS_IN_HISTORY.test(name) && !name.endsWith("Space");
}

export function handleKey(event: KeyboardEvent): void {
  if (isDialogOpen()) return;
  if (event.key === "Escape") return closeFloating();
  const name = nameOf(event);
  const focused = document.activeElement;
  const entry = Object.values<UserCommand>(commands).find(({ keys }) => keys?.includes(name));
  if (!entry || isTaken(name, focused)) return;
  event.preventDefault();
  // What was being typed goes into the save.
  if (focused instanceof HTMLInputElement) focused.blur();
  const repeats = STEPS_IN_HISTORY.test(name) || /Arrow|^[-+=]$/.test(name);
  if (applies(entry) && (repeats || !event.repeat)) entry.run();
}
