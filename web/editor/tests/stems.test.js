// The same job from a folder of stems. Each step builds on the last.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { level, RATE, render, writeTone } from "./support/audio.js";
import { Editor, launch } from "./support/editor.js";
import { stemHandles, volumeCurve } from "./support/places.js";
import { startGame, until } from "./support/programs.js";

// At 240 BPM a bar is a second. Combat's files begin with a beat of silence, and run a bar long.
const TONES = {
  Explore_Pad: 300,
  Explore_Drums: 500,
  Combat_Pad: 700,
  Combat_Drums: 1100,
  Stinger_Win: 1300,
};

describe("a folder of stems", () => {
  let browser, editor, game;

  before(async () => {
    browser = await launch();
    editor = new Editor(browser);
    mkdirSync(editor.path("Theme"));
    for (const [name, hertz] of Object.entries(TONES)) {
      const length = name.startsWith("Combat") ? { silence: 0.25, seconds: 1.75 } : { seconds: 1 };
      writeTone(editor.path(`Theme/${name}.wav`), { hertz, ...length });
    }
    await editor.open();
  });

  after(async () => {
    await game?.stop("SIGTERM");
    await editor.close().finally(() => browser.close());
  });

  function sounding(sound, from, to) {
    return Object.keys(TONES).filter((name) => level(sound, TONES[name], from, to) > 0.02);
  }

  function hears(...names) {
    return until(`${names}`, async () => `${sounding(await editor.listen(0.3))}` === `${names}`);
  }

  async function section(id) {
    return (await editor.content()).adaptive.sections.find((each) => each.id === id);
  }

  test("import the folder", async () => {
    await editor.click("Import stems");
    await editor.click("Theme", editor.page.locator("dialog"));
    await editor.shows("Combat_Pad.wav");
    await editor.click("Use This Folder");
    await editor.type("Tempo", "240");
    await editor.click("Import");
    for (const name of ["pad in explore", "drums in explore", "pad in combat", "drums in combat"]) {
      await editor.page.getByRole("img", { name }).waitFor();
    }
    assert.equal((await section("combat")).bars, 2);
  });

  test("drag the entry and the end", async () => {
    await editor.page.getByRole("img", { name: "pad in combat" }).click();
    let at = await stemHandles(editor);
    await editor.drag(at(0), at(0.14));
    at = await stemHandles(editor);
    await editor.drag(at(1), at(0.55));
    const { pickupBeats, bars } = await section("combat");
    assert.deepEqual([pickupBeats, bars], [1, 1]);

    at = await stemHandles(editor);
    await editor.drag(at(0), at(0.1), { holding: "Shift" });
    for (const stem of Object.values((await section("combat")).stems)) {
      assert.ok(Math.abs(stem.entryFrames / RATE - 0.35) < 0.01, JSON.stringify(stem));
    }
    await editor.press("Control+z");
    assert.equal(await editor.find("textbox", "Entry frame").inputValue(), String(RATE / 4));
  });

  test("replace the importer's wiring with a curve and a rule", async () => {
    for (let left = (await editor.content()).adaptive.transitions?.length ?? 0; left > 0; left--) {
      await editor.page.locator(".sentence").first().click();
      await editor.click("Delete");
    }
    for (const { name } of (await editor.content()).adaptive.parameters ?? []) {
      await editor.find("listitem", name).locator(".name").click();
      await editor.click("Delete");
    }
    await editor.click("Add curve", editor.page.getByRole("listitem", { name: "drums" }));
    await editor.menu("Volume ← intensity");
    const at = await volumeCurve(editor);
    await editor.drag(at(1, 0), at(0.4, 0));

    await editor.page.getByRole("group", { name: "explore" }).locator("strong").click();
    await editor.click("Add transition");
    await editor.type("Value", "0.8");
    await editor.press("Escape");
    await editor.shows(/explore → combat · when intensity ≥ 0.8 · next bar/i);
  });

  test("audition against the click, with a stinger and a seam", async () => {
    await editor.slide("intensity", 0);
    await editor.click("Set as Default");
    await editor.press("Space");
    await hears("Explore_Pad");
    await editor.slide("intensity", 0.5);
    await hears("Explore_Pad", "Explore_Drums");
    const from = (await editor.now()).frame;
    await editor.press("t");
    await until("the stinger", async () => {
      const sound = await editor.heard(from);
      const halves = Array.from({ length: Math.floor(sound.length / RATE) }, (_, half) => half / 2);
      return halves.some((at) => level(sound, TONES.Stinger_Win, at, at + 0.5) > 0.02);
    });

    for (const layer of await editor
      .find("button", "Mute layer", editor.find("region", "Layers"))
      .all()) {
      await layer.click();
    }
    await until("silence", async () =>
      (await editor.listen(0.3)).every((sample) => Math.abs(sample) < 1e-4),
    );
    await editor.press("c");
    await until("the click", async () =>
      (await editor.listen(0.3)).some((sample) => sample > 0.05),
    );
    await editor.press("c", "Space");
    for (const layer of await editor
      .find("button", "Mute layer", editor.find("region", "Layers"))
      .all()) {
      await layer.click();
    }

    await editor.click("Hear this seam");
    await hears("Combat_Pad", "Combat_Drums");
    await editor.press("Space");
  });

  test("save, check and pack: the files play what was wired", async () => {
    const manifest = await editor.save();
    assert.deepEqual(manifest.curves[0].points, [
      [0, -80],
      [0.4, 0],
    ]);
    assert.deepEqual(manifest.transitions, [
      {
        from: ["explore"],
        to: "combat",
        when: { all: [{ parameter: "intensity", op: ">=", value: 0.8 }] },
      },
    ]);
    await editor.click("Check");
    await editor.click("Close", editor.find("dialog", "Check"));
    await editor.click("Pack");
    await editor.shows("Pack done");

    const { document, job } = await editor.state();
    for (const file of [document.path, job.path]) {
      const sound = render(file, 3, ["1 set intensity 0.5", "1.5 set intensity 1"]);
      assert.deepEqual(sounding(sound, 0.1, 0.9), ["Explore_Pad"]);
      assert.deepEqual(sounding(sound, 1.1, 1.9), ["Explore_Pad", "Explore_Drums"]);
      // The files' silence went before the downbeat.
      assert.deepEqual(sounding(sound, 2.02, 2.2), ["Combat_Pad", "Combat_Drums"]);
    }
  });

  test("steer the running game", async () => {
    const { document, linkPort } = await editor.state();
    game = startGame(document.path, linkPort);
    await editor.shows("1 player linked");
    await editor.select("Target", "game_loop");
    await editor.slide("intensity", 1);
    await until("combat in the game", () => game.output.includes("now playing combat"));
    await editor.slide("intensity", 0.1);
    game.output = "";
    await editor.page.getByRole("button", { name: "Play explore" }).click();
    await until("explore in the game", () => game.output.includes("now playing explore"));
    await editor.shows(/^explore$/i, editor.find("status", "Position"));
  });
});
