import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { ProjectView } from "../project/ProjectView";
import { busy, lagging } from "../server/queue";
import { connection, kind, path, server } from "../server/state";
import { DialogLayer } from "../ui/Dialog";
import { FloatingLayer } from "../ui/floating";
import { Banners } from "./Banners";
import { StartPage } from "./StartPage";
import { StatusBar } from "./StatusBar";
import { TopBar } from "./TopBar";
import { Workspace } from "./Workspace";

const waiting = computed(() => busy.value || lagging.value || connection.value === "connecting");

export function App(): JSX.Element {
  return (
    <div class="app" data-busy={waiting}>
      {kind.value && <TopBar />}
      <Banners />
      {!kind.value && server.value && <StartPage />}
      {kind.value &&
        (kind.value === "arrangement" ? <ProjectView /> : <Workspace key={path.value} />)}
      {kind.value && <StatusBar />}
      <FloatingLayer />
      <DialogLayer />
    </div>
  );
}
