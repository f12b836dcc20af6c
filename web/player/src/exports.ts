// What attacca.wasm exports. Every number here is a C scalar or an address.

type Call = (...values: number[]) => number;

type PlayerCall =
  | "render"
  | "play"
  | "goto"
  | "stinger"
  | "stop"
  | "stop_now"
  | "pause"
  | "resume"
  | "reset_resume"
  | "cancel_timed"
  | "set"
  | "set_now"
  | "set_label"
  | "get"
  | "set_volume"
  | "set_layer"
  | "save"
  | "restore";

type ArrangementCall =
  | "render"
  | "play"
  | "pause"
  | "stop"
  | "stop_now"
  | "switch_section"
  | "set_layer"
  | "set_layer_gain"
  | "set_tempo"
  | "set_swing";

type BridgeCall =
  | `player_${"open" | "section" | "layer" | "parameter" | "poll" | "position" | "pending"}`
  | `project_${"open" | "section" | "layer"}`
  | `arrangement_${"create" | "poll" | "state"}`
  | "timing"
  | "change";

export type Exports = Record<
  | "_initialize"
  | "malloc"
  | "free"
  | "atc_status_text"
  | `atc_player_${PlayerCall}`
  | `atc_arrangement_${ArrangementCall}`
  | `web_${BridgeCall}`,
  Call
> & { memory: WebAssembly.Memory } & Record<
    "atc_player_at" | "atc_arrangement_at",
    (handle: number, frame: bigint) => number
  >;
