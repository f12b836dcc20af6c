// What each gesture does to a song. Every test starts from the same one, by undoing the last.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, afterEach, before, describe, test } from "node:test";
import { writeTone } from "./support/audio.js";
import { Editor, launch, spot } from "./support/editor.js";
import { arrangement, pianoRoll } from "./support/places.js";
import { until } from "./support/programs.js";

const BEAT = 960;
const note = (pitch, start, length = 1, velocity = 100) => ({
  pitch,
  start: start * BEAT,
  length: length * BEAT,
  velocity,
});
const organ = { builtin: "fm", preset: "organ" };
const loud = { all: [{ parameter: "heat", op: ">", value: 1 }] };
const SONG = {
  tempo: 120,
  meterMap: [{ bar: 9, timeSignature: [3, 4] }],
  tracks: [
    {
      id: "a",
      name: "One",
      instrument: organ,
      clips: [{ start: 0, length: 8 * BEAT, notes: [note(60, 0), note(64, 2.125)] }],
    },
    { id: "b", name: "Two", instrument: organ, clips: [] },
    { id: "c", name: "Tape", kind: "audio", clips: [] },
  ],
  adaptive: {
    start: "a",
    parameters: [{ name: "heat", kind: "discrete", max: 3 }],
    sections: [
      { id: "a", name: "A", start: 0, end: 8 * BEAT, loop: true },
      { id: "b", name: "B", start: 16 * BEAT, end: 24 * BEAT, loop: true },
    ],
    markers: [{ id: "m", name: "M", tick: 20 * BEAT }],
    transitions: [
      { to: "b", when: loud, quantize: "sectionEnd" },
      { from: "a", to: "b", when: loud },
    ],
  },
};

describe("gestures", () => {
  let browser, editor;

  before(async () => {
    browser = await launch();
    editor = new Editor(browser);
    writeFileSync(editor.path("song.msong"), JSON.stringify(SONG));
    writeTone(editor.path("tape.wav"), { hertz: 440, seconds: 2 });
    await editor.open("song.msong");
  });

  // So this also shows that everything can be undone.
  afterEach(async () => {
    await editor.press("Escape");
    while ((await editor.state()).document.undo)
      await editor.press("Control+z", "Control+z", "Control+z");
    assert.deepEqual(await editor.content(), SONG);
  });

  after(() => editor.close().finally(() => browser.close()));

  const beats = (...ticks) => ticks.map((tick) => tick / BEAT);

  async function clips() {
    const { tracks } = await editor.content();
    return tracks.map((track) => track.clips.map(({ start, length }) => beats(start, length)));
  }

  async function notes() {
    return (await editor.content()).tracks[0].clips[0].notes;
  }

  async function adaptive() {
    return (await editor.content()).adaptive;
  }

  test("clips move, resize, copy and split on the grid", async () => {
    const at = await arrangement(editor);
    await editor.drag(at.clip(0, 4), at.clip(1, 12.7));
    await editor.drag(at.clip(1, 15.8), at.clip(1, 20.5));
    assert.deepEqual(await clips(), [[], [[8, 12]], []]);
    await editor.drag(at.clip(1, 12), at.clip(0, 4), { holding: "Alt" });
    await editor.menuAt(at.clip(0, 4.3), "Split Here");
    assert.deepEqual(await clips(), [
      [
        [0, 4],
        [4, 8],
      ],
      [[8, 12]],
      [],
    ]);

    await editor.drag(at.clip(1, 12), at.clip(1, 30), { before: () => editor.press("Escape") });
    await editor.drag(at.clip(1, 10), at.clip(2, 36.8));
    assert.deepEqual(
      (await clips()).slice(1),
      [[[35, 12]], []],
      "bars of 3/4; not on an audio track",
    );
    await editor.drag(at.clip(1, 14), at.clip(0, 2));
    await editor.press("Control+c", "Control+d");
    assert.deepEqual((await clips())[0], [
      [0, 4],
      [4, 8],
      [16, 8],
      [12, 4],
    ]);
    await editor.press("Delete");
    await editor.clickAt(at.ruler(28.2));
    await until("the playhead", async () => (await editor.now()).tick === 28 * BEAT);
    await editor.page.locator(".display", { hasText: "8.1" }).waitFor();
    await editor.press("Control+v");
    assert.deepEqual((await clips())[0], [
      [0, 4],
      [4, 8],
      [32, 8],
      [28, 4],
    ]);
    await editor.press("Home");
  });

  test("an audio clip is as long as its file, and shows its waveform", async () => {
    const at = await arrangement(editor);
    await editor.doubleClickAt(at.clip(2, 5));
    await editor.click("tape.wav");
    await editor.type("Clip gain", "-3");
    assert.deepEqual((await editor.content()).tracks[2].clips, [
      { name: "tape.wav", file: "tape.wav", start: 4 * BEAT, length: 4 * BEAT, gainDb: -3 },
    ]);
    const { x, y } = at.clip(2, 6);
    await until(
      "the waveform",
      async () => (await editor.colorAt("Clips", { x, y: y + 8 })) === "#e5837a",
    );
  });

  test("sections and markers", async () => {
    const at = await arrangement(editor);
    await editor.drag(at.section(20), at.section(16.3));
    await editor.drag(at.section(7.8), at.section(30));
    await editor.clickAt(at.marker(16), { holding: "Alt" });
    await editor.drag(at.marker(16), at.marker(18.2));
    await editor.menuAt(at.section(2), "Then", "B");
    await editor.menuAt(at.section(3.1), "Add Marker");
    await editor.menuAt(at.section(14), "Set as Start");
    await editor.drag(at.section(32.2), at.section(37.9));
    await editor.menuAt(at.section(34), "Kind", "Stinger");
    const { sections, markers, start } = await adaptive();
    assert.deepEqual(
      sections.map((each) => [...beats(each.start, each.end), each.then ?? each.loop ?? each.kind]),
      [
        [0, 12, "b"],
        [12, 20, true],
        [32, 38, "stinger"],
      ],
    );
    assert.deepEqual(
      markers.map(({ tick, exit }) => [tick / BEAT, exit]),
      [
        [18, true],
        [3, undefined],
      ],
    );
    assert.equal(start, "b");

    // A notice goes by itself, so the looking starts first.
    await Promise.all([
      editor.shows('the section would overlap "a"'),
      editor.drag(at.section(16), at.section(8)),
    ]);
    for (const button of await editor.find("button", "Dismiss").elementHandles())
      await button.dispatchEvent("click");
    await editor.menuAt(at.section(34), "Delete");
    assert.deepEqual((await adaptive()).sections, sections.slice(0, 2));
  });

  test("the loop region, and zoom about the pointer", async () => {
    const at = await arrangement(editor);
    await editor.drag(at.loop(20.3), at.loop(27.8));
    await editor.drag(at.loop(20), at.loop(15.9));
    await editor.press("l");
    assert.deepEqual((await editor.content()).loop, {
      enabled: false,
      start: 16 * BEAT,
      end: 28 * BEAT,
    });

    const { x, y } = at.clip(1, 20);
    await editor.page.mouse.move(x, y);
    await editor.page.keyboard.down("Control");
    await editor.page.mouse.wheel(0, -200);
    await editor.page.keyboard.up("Control");
    await until(
      "the zoom",
      async () => (await arrangement(editor)).clip(1, 24).x > at.clip(1, 26).x,
    );
    assert.ok(Math.abs((await arrangement(editor)).clip(1, 20).x - x) < 2);
    await editor.click("Zoom to fit");
  });

  test("notes", async () => {
    await editor.doubleClickAt((await arrangement(editor)).clip(0, 4));
    const at = await pianoRoll(editor);
    await editor.doubleClickAt(at.note(62, 5.1));
    await editor.drag(at.note(62, 5.97), at.note(62, 7));
    await editor.drag(at.note(64, 2.6), at.note(65, 3.6));
    await editor.drag(at.velocity(0, 100), at.velocity(0, 0));
    assert.deepEqual(await notes(), [note(60, 0, 1, 1), note(65, 3.125), note(62, 5, 2)]);

    await editor.drag(at.note(66, 2), at.note(61, 5.5));
    await editor.select("Grid", "1/4");
    await editor.press("q", "ArrowDown", "Shift+ArrowUp", "ArrowLeft", "Control+d");
    const copies = [note(76, 6), note(73, 8, 2)];
    assert.deepEqual((await notes()).slice(1), [note(76, 2), note(73, 4, 2), ...copies]);
    assert.deepEqual((await clips())[0], [[0, 12]], "the clip grew to hold them");
    await editor.press("Delete");
    await editor.doubleClickAt(at.note(60, 0.5));
    assert.deepEqual(await notes(), [note(76, 2), note(73, 4, 2)]);
  });

  test("a key sounds its pitch while it is held", async () => {
    await editor.clickAt((await arrangement(editor)).clip(0, 4));
    const { x, y } = (await pianoRoll(editor)).key(62);
    await editor.page.mouse.move(x, y);
    await editor.page.mouse.down();
    await editor.hearsPitch(62);
    await editor.page.mouse.up();
    await until("silence", async () =>
      (await editor.listen(0.1)).every((sample) => Math.abs(sample) < 1e-4),
    );
  });

  test("a key that toggles goes by the keys before it, however fast they come", async () => {
    await editor.press("Space", "Space", "c", "c");
    const { state, click } = await editor.now();
    assert.deepEqual([state, click], ["stopped", false]);
    await editor.press("Home");
  });

  test("the mixer: a drag is one step, and inserts have their tables' controls", async () => {
    await editor.press("x");
    const strip = editor.find("group", "Two");
    await editor.slide("Volume", 0.9, strip);
    await editor.slide("Volume", 0.3, strip);
    await editor.press("Control+z");
    await editor.slide("Pan", 0, strip);
    await editor.click("Solo", strip);
    await editor.click("Add insert", strip);
    await editor.menu("Delay");
    await editor.click("Add insert", strip);
    await editor.menu("Filter");
    await editor.type("Cutoff value", "440");
    await editor.select("Type", "notch");
    await editor.slide("Mix", 0);
    await editor.click("Active");
    await editor.drag(
      await spot(editor.find("button", "Filter", strip)),
      await spot(editor.find("button", "Delay", strip)),
    );
    const { volumeDb, pan, solo, inserts } = (await editor.content()).tracks[1];
    assert.ok(volumeDb > 1 && volumeDb < 4, `${volumeDb}`);
    assert.deepEqual([pan, solo, inserts[1].builtin], [-1, true, "delay"]);
    assert.deepEqual(inserts[0], {
      builtin: "filter",
      params: { cutoff: 440, type: 3, mix: 0 },
      bypass: true,
    });
  });

  test("rules say why they wait, show what is pending, and are dragged into order", async () => {
    const rules = editor.page.locator(".rule");
    const position = editor.find("status", "Position");
    await editor.type("Tempo", "1");
    await editor.press("Shift+Space");
    await editor.shows("heat is 0", rules.first());
    await editor.click("Raise heat");
    await editor.shows(/^1$/, editor.find("listitem", "heat"));
    await editor.click("Raise heat");
    await editor.shows(/→ B · bar 3 · \d+\.\d s/, position);
    const boundary = (await arrangement(editor)).section(8);
    const dashes = [0, 1, 2, 3].map((down) => ({ x: boundary.x + 0.5, y: boundary.y + 12 + down }));
    const colors = () => Promise.all(dashes.map((point) => editor.colorAt("Sections lane", point)));
    await until("the arrow", async () => (await colors()).includes("#f4f6fa"));
    await editor.press("k");
    await editor.shows("paused", position);
    const states = () => rules.evaluateAll((rows) => rows.map((row) => row.dataset.state).join());
    await until("a shadowed rule", async () => (await states()) === "firing,shadowed");

    await editor.settle();
    await editor.drag(await spot(rules.nth(1), 0.03), await spot(rules.first(), 0.03, 0.2));
    assert.deepEqual((await adaptive()).transitions, [...SONG.adaptive.transitions].reverse());
  });

  test("a rule from any section can spare one", async () => {
    const rule = editor.page.locator(".rule").first();
    await rule.click();
    await editor.find("button", "A", editor.find("group", "Except")).click();
    await editor.press("Escape");
    await editor.shows("Any except A → B", rule);
    await editor.shows("the music is in A", rule);
    assert.deepEqual((await adaptive()).transitions[0].except, ["a"]);
  });
});
