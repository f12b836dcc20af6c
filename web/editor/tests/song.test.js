// A composer's whole job, from the start page to a running game. Each step builds on the last.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { hertzOf, level, render } from "./support/audio.js";
import { Editor, launch } from "./support/editor.js";
import { arrangement, pianoRoll, volumeCurve } from "./support/places.js";
import { startGame, until } from "./support/programs.js";

// At 240 BPM a bar is a second. No pitch here is a harmonic of another.
const [CALM, COMBAT, LEAD] = [60, 62, 67];
const BAR = 3840;

describe("a song", () => {
  let browser, editor, game;

  before(async () => {
    browser = await launch();
    editor = new Editor(browser);
    await editor.open();
  });

  after(async () => {
    await game?.stop("SIGTERM");
    await editor.close().finally(() => browser.close());
  });

  function sounding(sound, from, to) {
    return [CALM, COMBAT, LEAD].filter((pitch) => level(sound, hertzOf(pitch), from, to) > 0.004);
  }

  function hears(...pitches) {
    return until(
      `the pitches ${pitches}`,
      async () => `${sounding(await editor.listen(0.3))}` === `${pitches}`,
    );
  }

  async function writeBar(track, bar, pitch) {
    await editor.doubleClickAt((await arrangement(editor)).clip(track, 4 * bar + 2));
    const at = await pianoRoll(editor);
    await editor.drag(at.note(pitch, 4 * bar + 0.1), at.note(pitch, 4 * bar + 3.9));
  }

  const position = () => editor.find("status", "Position");

  test("start a song and mark its sections", async () => {
    await editor.click("New song");
    await editor.type("Name", "Theme");
    await editor.type("Tempo", "240");
    const at = await arrangement(editor);
    for (const [bar, name] of ["Calm", "Combat"].entries()) {
      await editor.drag(at.section(4 * bar + 0.5), at.section(4 * bar + 4.2));
      await editor.doubleClickAt(at.section(4 * bar + 2));
      await editor.type("Name", name);
    }
    const { sections, start } = (await editor.content()).adaptive;
    assert.equal(start, "calm");
    assert.deepEqual(
      sections.map(({ id, start, end, loop }) => [id, start, end, loop]),
      [
        ["calm", 0, BAR, true],
        ["combat", BAR, 2 * BAR, true],
      ],
    );
  });

  test("write notes on two tracks, and hear the timeline", async () => {
    await editor.press("f", "d");
    for (const name of ["Organ", "Flute"]) {
      await editor.click(
        "Add as a new track",
        editor.find("listitem", name, editor.page.locator(".side")),
      );
    }
    await writeBar(0, 0, CALM);
    await writeBar(0, 1, COMBAT);
    await writeBar(1, 0, LEAD);
    const at = await arrangement(editor);
    await editor.drag(at.clip(1, 2), at.clip(1, 6), { holding: "Alt" });

    await editor.clickAt(at.section(6));
    await editor.clickAt(at.ruler(4.2));
    await editor.press("Space");
    await hears(COMBAT, LEAD);
    await editor.press("Space", "a");
    await editor.shows("Stopped", position());
  });

  test("put a track in a layer, and draw its curve", async () => {
    await editor.click("Layer: Main", editor.find("listitem", "Flute"));
    await editor.menu("New Layer…");
    await editor.type("Name", "Lead");
    await editor.click("Add curve", editor.find("listitem", "Lead"));
    await editor.menu("Volume ← intensity");
    const at = await volumeCurve(editor);
    await editor.doubleClickAt(at(0.5, -30));
    await editor.drag(at(0.5, -30), at(0.6, 0));
    await editor.drag(at(0, -80), at(0.3, -75), { holding: "Shift" });
    await editor.menuAt(at(0.8, -40), "Smooth");
    assert.deepEqual((await editor.content()).adaptive.curves, [
      {
        layer: "lead",
        target: "volume",
        parameter: "intensity",
        points: [
          [0.3, -80],
          [0.6, 0],
          [1, 0],
        ],
        shape: "smooth",
      },
    ]);
  });

  test("undo takes back one gesture at a time", async () => {
    const points = async () => (await editor.content()).adaptive.curves[0].points;
    await editor.press("Control+z", "Control+z");
    assert.deepEqual(await points(), [
      [0, -80],
      [0.6, 0],
      [1, 0],
    ]);
    await editor.press("Control+z", "Control+z");
    assert.deepEqual(await points(), [
      [0, -80],
      [1, 0],
    ]);
    await editor.press(...Array(4).fill("Control+Shift+z"));
    assert.deepEqual(await points(), [
      [0.3, -80],
      [0.6, 0],
      [1, 0],
    ]);
  });

  test("add a parameter, and a rule each way", async () => {
    await editor.click("Add parameter");
    await editor.type("Name", "area");
    await editor.select("Kind", "Labeled");
    await editor.press("Escape");
    await editor.clickAt((await arrangement(editor)).section(2));
    await editor.click("Add transition");
    await editor.type("Fade out", "1");
    await editor.press("Escape");
    await editor.shows("Calm → Combat · when area = Combat · next bar · fade 1 beat");

    await editor.press("g");
    const node = async (name) => {
      const { x, y } = await editor
        .find("group", name, editor.find("region", "Graph"))
        .boundingBox();
      return { x: x + 30, y: y + 20 };
    };
    await editor.drag(await node("Combat"), await node("Calm"));
    await editor.select("Lands", "section end");
    await editor.press("Escape");
    await editor.shows("Combat → Calm · when area = Calm · section end");
  });

  test("audition it live", async () => {
    await editor.press("Shift+Space");
    await hears(CALM, LEAD);
    await editor.shows("area is Calm");
    await editor.slide("intensity", 0.1);
    await hears(CALM);
    assert.equal(
      await editor.page.locator(".layer [aria-label='Mute layer'][aria-pressed=true]").count(),
      0,
    );
    await editor.select("area", "Combat");
    await editor.shows(/^Combat$/, position());
    await hears(COMBAT);
    await editor.click("Reset All");
    await hears(CALM, LEAD);
    await editor.press("Space");
  });

  test("save and bake: the files play what was written", async () => {
    const song = await editor.save();
    const note = (pitch) => [{ pitch, start: 0, length: BAR, velocity: 100 }];
    assert.deepEqual(
      song.tracks.map(({ layer, clips }) => [
        layer,
        ...clips.map(({ start, notes }) => [start, notes]),
      ]),
      [
        [undefined, [0, note(CALM)], [BAR, note(COMBAT)]],
        ["lead", [0, note(LEAD)], [BAR, note(LEAD)]],
      ],
    );
    const when = (value) => ({ all: [{ parameter: "area", op: "==", value }] });
    assert.deepEqual(song.adaptive.transitions, [
      { from: ["calm"], to: "combat", when: when("Combat"), fadeOutBeats: 1 },
      { from: ["combat"], to: "calm", when: when("Calm"), quantize: "sectionEnd" },
    ]);

    await editor.press("Control+b");
    await editor.shows("Bake done");
    for (const name of ["Theme.msong", "Theme.mmusic"]) {
      const script = ["0 set intensity 0", "1.5 set area Combat", "3 set intensity 1"];
      const sound = render(editor.path(name), 4, script);
      const bars = [0, 1, 2, 3].map((bar) => sounding(sound, bar + 0.5, bar + 0.95));
      assert.deepEqual(bars, [[CALM], [CALM], [COMBAT], [COMBAT, LEAD]], name);
    }
  });

  test("the bake goes out of date with an edit, and Baked plays without that edit", async () => {
    await editor.click("Mute", editor.find("listitem", "Organ"));
    await editor.shows("out of date", editor.find("region", "Now"));
    await editor.tab("Baked");
    await editor.press("Space");
    await hears(CALM, LEAD);
    await editor.tab("Live");
    await editor.press("Shift+Space");
    await hears(LEAD);
    await editor.press("Space", "Control+z");
    await editor.page.getByText("out of date").first().waitFor({ state: "detached" });
  });

  test("steer the running game, and keep its values", async () => {
    game = startGame(editor.path("Theme.mmusic"), (await editor.state()).linkPort);
    await editor.shows("1 player linked");
    await editor.select("Target", "game_loop");
    for (const [label, id] of [
      ["Calm", "calm"],
      ["Combat", "combat"],
      ["Calm", "calm"],
      ["Combat", "combat"],
    ]) {
      await editor.select("area", label);
      await editor.shows(new RegExp(`^${label}$`), position());
      await until(`the game to play ${id}`, () =>
        game.output
          .match(/now playing \w+/g)
          ?.at(-1)
          .endsWith(id),
      );
    }
    await editor.find("slider", "intensity").press("Home");
    await until(
      "the game's intensity",
      async () => (await editor.now()).parameters[0].target === 0,
    );
    await editor.click("Copy to Defaults");
    const defaults = (await editor.save()).adaptive.parameters.map(
      (parameter) => parameter.default,
    );
    assert.ok(defaults[0] === 0 && [1, "Combat"].includes(defaults[1]), `${defaults}`);
  });
});
