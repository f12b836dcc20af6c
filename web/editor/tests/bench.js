// The page's frames with 64 tracks and 50,000 notes, at 1920×1080 with no GPU. A frame gets at most
// one move of the mouse or the wheel. Its cost is the CPU time of the page's main thread, from the
// browser's trace: events, script, style, layout, and the canvases' pixels.
import { log } from "node:console";
import { statSync, writeFileSync } from "node:fs";
import { Editor, launch, spot } from "./support/editor.js";
import { arrangement, pianoRoll } from "./support/places.js";

/* global requestAnimationFrame, performance, setTimeout */

const [TRACKS, NOTES, CLIPS, CLIP_BARS, BAR] = [64, 50000, 8, 16, 3840];
const MOVES = 60;

function largeSong() {
  const tracks = Array.from({ length: TRACKS }, (_, track) => ({
    id: `t${track}`,
    name: `Track ${track + 1}`,
    instrument: { builtin: "fm", preset: "keys" },
    clips: Array.from({ length: CLIPS }, (_, clip) => ({
      start: clip * CLIP_BARS * BAR,
      length: CLIP_BARS * BAR,
      notes: [],
    })),
  }));
  for (let index = 0; index < NOTES; index++) {
    const { notes } = tracks[index % TRACKS].clips[Math.floor(index / TRACKS) % CLIPS];
    const pitch = 54 + ((notes.length * 7 + (index % TRACKS)) % 19);
    notes.push({ pitch, start: notes.length * 600, length: 540, velocity: 40 + (index % 87) });
  }
  return { tempo: 120, tracks };
}

const browser = await launch();
const editor = new Editor(browser, { width: 1920, height: 1080 });

function markFrames() {
  requestAnimationFrame(function next() {
    setTimeout(() => performance.mark("frame"));
    requestAnimationFrame(next);
  });
}

// Idle frames come between the moves, so it reports as many frames as moves: the costliest.
async function measure(name, step) {
  await browser.startTracing(editor.page, { categories: ["blink.user_timing"] });
  for (let move = 0; move < MOVES; move++) {
    await step(move);
    await editor.page.evaluate(() => new Promise(requestAnimationFrame));
  }
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const marks = traceEvents.filter((event) => event.name === "frame").sort((a, b) => a.ts - b.ts);
  const costs = marks.slice(1).map((mark, index) => (mark.tts - marks[index].tts) / 1000);
  const costliest = costs.sort((a, b) => a - b).slice(-MOVES);
  const figures = [0.5, 0.95, 1].map(
    (share) => costliest[Math.round(share * (costliest.length - 1))],
  );
  log(name.padEnd(44) + figures.map((cost) => cost.toFixed(1).padStart(8)).join(""));
}

/** Out and back again, so that no frame runs into an end. */
const swing = (move) => (Math.floor(move / 30) % 2 === 0 ? 1 : -1);

async function measureWheel(name, over, x, y, holding) {
  const { mouse, keyboard } = editor.page;
  await mouse.move(over.x, over.y);
  if (holding) await keyboard.down(holding);
  await measure(name, (move) => mouse.wheel(x * swing(move), y * swing(move)));
  if (holding) await keyboard.up(holding);
}

async function measureDrag(name, from, x, y) {
  const { mouse } = editor.page;
  const at = { ...from };
  await mouse.move(at.x, at.y);
  await mouse.down();
  await measure(name, (move) => mouse.move((at.x += x * swing(move)), (at.y += y * swing(move))));
  await mouse.move(from.x + 20 * x, from.y + 20 * y);
  await mouse.up();
  await editor.settle();
}

async function measureEdit() {
  const network = await editor.page.context().newCDPSession(editor.page);
  const bytes = { sent: 0, received: 0 };
  network.on("Network.requestWillBeSent", ({ request }) => {
    if (request.url.endsWith("/edit")) bytes.sent += request.postData.length;
  });
  network.on("Network.eventSourceMessageReceived", ({ eventName, data }) => {
    if (eventName === "patch" || eventName === "state") bytes.received += data.length;
  });
  await network.send("Network.enable");
  await editor.page.reload();
  await editor.settle();
  await editor.clickAt((await arrangement(editor)).clip(0, 32));
  await editor.clickAt((await pianoRoll(editor)).note(61, 0.8));
  Object.assign(bytes, { sent: 0, received: 0 });
  await editor.press("ArrowRight");
  const { size } = statSync(editor.path("large.msong"));
  log(
    `Moving a note sends ${bytes.sent} bytes and receives ${bytes.received}; the song is ${size}.\n`,
  );
}

try {
  writeFileSync(editor.path("large.msong"), JSON.stringify(largeSong()));
  await editor.open("large.msong");
  log(`\nThe editor's page, ${TRACKS} tracks and ${NOTES} notes.`);
  await measureEdit();
  await editor.page.evaluate(markFrames);
  log(`${"ms of CPU a frame".padEnd(44)}  median     95%    most`);
  await measure("Nothing (the measuring itself)", () => {});

  const roll = await pianoRoll(editor);
  await editor.press("Control+a");
  await measureDrag("Piano roll: drag all of a clip's notes", roll.note(54, 0.2), 6, -1);
  await measureWheel("Piano roll: scroll", roll.note(60, 8), 20, 4);

  await editor.tab("Mixer");
  const fader = await spot(editor.find("slider", "Volume").first().locator(".thumb"));
  await measureDrag("Mixer: drag a fader, an edit a frame", fader, 0, 4);

  await editor.click("Hide the pane");
  const at = await arrangement(editor);
  await measureWheel("Whole song in view: scroll down", at.clip(4, 32), 0, 60);
  await measureDrag("Whole song in view: drag a clip", at.clip(4, 32), 12, 8);
  await editor.press("Control+a");
  await measureDrag("Whole song in view: drag all 512 clips", at.clip(2, 32), 12, 0);
  await editor.press("Control+z");
  await editor.clickAt(at.clip(2, 32));
  await measureWheel("Zoom", at.clip(4, 32), 0, -25, "Control");
  await editor.press("+", "+", "+");
  await measureWheel("Zoomed in: scroll along", at.clip(4, 32), 60, 0);
} finally {
  await editor.close().finally(() => browser.close());
}
