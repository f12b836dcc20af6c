import type { JSX } from "preact";
import { Layers } from "./Layers";
import { NowGroup } from "./NowGroup";
import { Parameters } from "./Parameters";
import { Problems } from "./Problems";
import { Stingers } from "./Stingers";
import { Transitions } from "./Transitions";

export function AdaptivePanel(): JSX.Element {
  return (
    <>
      <NowGroup />
      <div class="scrolls">
        <Parameters />
        <Layers />
        <Transitions />
        <Stingers />
        <Problems />
      </div>
    </>
  );
}
