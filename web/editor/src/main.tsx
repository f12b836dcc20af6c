import { effect } from "@preact/signals";
import { render } from "preact";
import { fileName } from "./model/paths";
import { connect, info } from "./server/state";
import { App } from "./shell/App";
import { handleKey } from "./shell/keys";
import "./styles/all.css";
import { FONT } from "./ui/paint";

effect(() => {
  const shown = info.value;
  document.title = shown
    ? `${shown.dirty ? "• " : ""}${fileName(shown.path)} – Attacca`
    : "Attacca";
});
addEventListener("keydown", handleKey);
connect();

// A canvas would keep whatever font it was first painted with.
void document.fonts.load(FONT).finally(() => render(<App />, document.body));
