import { Dialog, showDialog } from "../ui/Dialog";
import type { UserCommand } from "./commands";

const onMac = navigator.userAgent.includes("Mac");
const ARROWS: Record<string, string> = { Left: "←", Right: "→", Up: "↑", Down: "↓" };

export function keysText({ keys }: UserCommand): string | undefined {
  return keys?.[0]
    ?.replace("Mod", onMac ? "Cmd" : "Ctrl")
    .replace(/Arrow(\w+)/, (_, direction: string) => ARROWS[direction] ?? direction);
}

export function showShortcuts(commands: UserCommand[]): void {
  void showDialog(() => (
    <Dialog key="shortcuts" title="Keyboard shortcuts" wide>
      <ul class="shortcuts">
        {commands.filter(keysText).map((command) => (
          <li class="row">
            <span class="grow">{command.label}</span>
            <kbd>{keysText(command)}</kbd>
          </li>
        ))}
      </ul>
      <p>
        While dragging, Shift leaves the grid, Alt copies, and Esc cancels. With Ctrl, the wheel
        zooms.
      </p>
    </Dialog>
  ));
}
