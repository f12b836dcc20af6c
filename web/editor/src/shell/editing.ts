/** What a kind of selection does for the Edit menu and its keys. */
export interface Editing {
  remove: () => void;
  copy: () => void;
  paste: () => void;
  duplicate: () => void;
  selectAll: () => void;
  /** Each direction is -1, 0 or 1. `far` asks for a bar or an octave. */
  nudge: (right: number, up: number, far: boolean) => void;
}
