// Where things lie on the page's canvases. Beats are quarter notes, from 0.
const TRACK_HEIGHT = 46;
const KEY_HEIGHT = 12;

async function timeline(editor, pane, canvases) {
  const region = editor.find("region", pane);
  const [across, down] = await region
    .locator("[role=scrollbar]")
    .evaluateAll((bars) =>
      bars.map((bar) => ({ at: Number(bar.ariaValueNow), zoom: Number(bar.dataset.zoom) })),
    );
  const boxes = await Promise.all(canvases.map((name) => editor.find("img", name).boundingBox()));
  return {
    boxes,
    top: down.at,
    xOf: (beat) => Math.round(boxes[0].x + beat * across.zoom - across.at),
  };
}

export async function arrangement(editor) {
  const canvases = ["Clips", "Sections lane", "Ruler"];
  const { boxes, top, xOf } = await timeline(editor, "Arrangement", canvases);
  const [clips, lane, ruler] = boxes;
  return {
    clip: (track, beat) => ({ x: xOf(beat), y: clips.y + (track + 0.5) * TRACK_HEIGHT - top }),
    section: (beat) => ({ x: xOf(beat), y: lane.y + 14 }),
    marker: (beat) => ({ x: xOf(beat) + 2, y: lane.y + 34 }),
    loop: (beat) => ({ x: xOf(beat), y: ruler.y + 5 }),
    ruler: (beat) => ({ x: xOf(beat), y: ruler.y + 22 }),
  };
}

export async function pianoRoll(editor) {
  const { boxes, top, xOf } = await timeline(editor, "Piano roll", ["Notes", "Velocities"]);
  const [notes, lane] = boxes;
  const yOf = (pitch) => notes.y + (127.5 - pitch) * KEY_HEIGHT - top;
  return {
    note: (pitch, beat) => ({ x: xOf(beat), y: yOf(pitch) }),
    key: (pitch) => ({ x: notes.x - 10, y: yOf(pitch) }),
    velocity: (beat, velocity) => ({
      x: xOf(beat) + 2,
      y: lane.y + lane.height - (velocity / 127) * (lane.height - 5),
    }),
  };
}

/** For a volume curve over a parameter from 0 to 1. */
export async function volumeCurve(editor) {
  const { x, y, width, height } = await editor.find("img", "Curve").boundingBox();
  return (value, db) => ({
    x: x + 58 + value * (width - 78),
    y: y + 14 + ((6 - db) / 86) * (height - 40),
  });
}

/** Finds a stem's entry and end as a user does: where the pointer turns into arrows. */
export async function stemHandles(editor) {
  await editor.find("textbox", "Entry frame").waitFor();
  await editor.settle();
  const canvas = editor.find("img", "Stem");
  const { x, y, height } = await canvas.boundingBox();
  const runs = await canvas.evaluate((element) => {
    const { left, width } = element.getBoundingClientRect();
    const found = [];
    for (let at = 0; at < width; at++) {
      element.dispatchEvent(new globalThis.PointerEvent("pointermove", { clientX: left + at }));
      if (element.style.cursor !== "ew-resize") continue;
      if (found.at(-1)?.at(-1) === at - 1) found.at(-1).push(at);
      else found.push([at]);
    }
    return found;
  });
  const [entry, end] = runs.map((run) => x + run[run.length >> 1]);
  return (share) => ({ x: entry + share * (end - entry), y: y + height / 2 });
}
