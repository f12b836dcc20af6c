// Opening, saving and losing nothing; and the kinds of file that have no test of their own.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { writeTone } from "./support/audio.js";
import { Editor, launch, spot } from "./support/editor.js";
import { arrangement, stemHandles, volumeCurve } from "./support/places.js";
import { start, until } from "./support/programs.js";

describe("documents", () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser.close());

  /** `files` maps names to their JSON. The first is opened. */
  function testWith(title, files, run) {
    test(title, async () => {
      const editor = new Editor(browser);
      try {
        for (const [name, json] of Object.entries(files))
          writeFileSync(editor.path(name), JSON.stringify(json));
        await run(editor, () => editor.open(Object.keys(files)[0]));
      } finally {
        await editor.close();
      }
    });
  }

  const TRACK = { id: "a", name: "Organ", instrument: { builtin: "fm", preset: "organ" } };
  const SONG = { "song.msong": { tempo: 100, tracks: [TRACK] } };
  const FIRST_COLOR = "#6aa9f0";
  const tempoShown = (editor) => editor.find("textbox", "Tempo").inputValue();
  const tempoSaved = (editor) => JSON.parse(readFileSync(editor.path("song.msong"), "utf8")).tempo;

  testWith("unsaved work outlives a crash", SONG, async (editor, open) => {
    await open();
    await editor.type("Tempo", "133");
    await until("the copy", () => existsSync(editor.path(".song.msong.unsaved")));
    await editor.server.stop("SIGKILL");
    await editor.shows("is not answering");
    await open();
    assert.equal(await tempoShown(editor), "100");
    await editor.click("Recover Them");
    await until("the recovered tempo", async () => (await tempoShown(editor)) === "133");
    assert.equal((await editor.save()).tempo, 133);
  });

  testWith("nothing is overwritten or dropped without a question", SONG, async (editor, open) => {
    await open();
    await editor.type("Tempo", "133");
    writeFileSync(editor.path("song.msong"), JSON.stringify({ tempo: 77 }));
    await editor.shows("Another program has changed this file");
    await editor.press("Control+s");
    await editor.click("Cancel");
    assert.equal(tempoSaved(editor), 77);
    await editor.press("Control+s");
    await editor.click("Overwrite");
    assert.equal(tempoSaved(editor), 133);

    await editor.type("Tempo", "90");
    await editor.click("File");
    await editor.menu("Close");
    await editor.click("Save");
    await editor.find("button", "New song").waitFor();
    assert.equal(tempoSaved(editor), 90);
  });

  const MARKUP = `<img src=x onerror="document.title='ran'"><b>bold`;
  const MARKED_UP = {
    [`${MARKUP}.msong`]: {
      tracks: [
        { ...TRACK, name: MARKUP, layer: MARKUP, color: "url(x)", inserts: [{ builtin: MARKUP }] },
      ],
      adaptive: {
        start: MARKUP,
        parameters: [{ name: MARKUP, labels: [MARKUP] }],
        layers: [{ id: MARKUP }],
        sections: [
          { id: MARKUP, start: 0, end: 3840 },
          { id: "other", start: 3840, end: 7680 },
        ],
        curves: [{ layer: MARKUP, parameter: MARKUP, points: [[0, 0]] }],
        transitions: [
          { from: "other", to: MARKUP, when: { all: [{ parameter: MARKUP, value: MARKUP }] } },
          { to: `${MARKUP}?` },
        ],
      },
    },
  };

  testWith(
    "names from files stay text, and a problem leads to its rule",
    MARKED_UP,
    async (editor, open) => {
      async function staysText(where) {
        await editor.shows(MARKUP, editor.page.locator(where));
        assert.equal(await editor.page.locator("b, img[src=x], [style*=url]").count(), 0, where);
      }
      await open();
      for (const where of [".title", ".track-head", ".parameter", ".layer", ".rule", ".problems"])
        await staysText(where);
      assert.equal(await editor.page.title(), `${MARKUP}.msong – Attacca`);
      await editor.page
        .locator(".problems button", { hasText: `${MARKUP}?` })
        .first()
        .click();
      await editor.page.locator(".rule:last-child[aria-current=true]").waitFor();
      await editor.press("x");
      await staysText(".mixer");
      await editor.press("g");
      await staysText(".graph");
      await editor.page.locator(".sentence").first().click();
      await staysText(".popover");
      await editor.press("Escape");
      await editor.menuAt((await arrangement(editor)).section(6), "Then");
      await staysText(".menu");
      await editor.press("Escape", "Control+o");
      await staysText("dialog");
    },
  );

  testWith("a MIDI file becomes a song, and the demo opens", {}, async (editor, open) => {
    const header = "4d546864 00000006 0000 0001 0060 4d54726b 0000000c";
    const middleC = "00903c64 60803c00 00ff2f00";
    writeFileSync(
      editor.path("tune.mid"),
      Buffer.from((header + middleC).replaceAll(" ", ""), "hex"),
    );
    await open();
    await editor.click("Import MIDI");
    await editor.click("tune.mid", editor.page.locator("dialog"));
    await editor.find("region", "Arrangement").waitFor();
    assert.equal((await editor.content()).tracks[0].clips[0].notes[0].pitch, 60);

    await editor.click("File");
    await editor.menu("Close");
    await editor.click("The demo");
    await editor.shows("Explore → Boss");
  });

  // Four hours of one note, so that the bake cannot end first.
  const length = 230400;
  const ENDLESS = {
    "long.msong": {
      tempo: 1,
      tracks: [{ ...TRACK, clips: [{ start: 0, length, notes: [{ pitch: 60, length }] }] }],
      adaptive: { start: "a", sections: [{ id: "a", start: 0, end: length }] },
    },
  };

  testWith("a bake can be cancelled", ENDLESS, async (editor, open) => {
    await open();
    await editor.click("Bake");
    await editor.find("progressbar", "Bake").waitFor();
    await editor.press("Control+b");
    await editor.shows("Bake cancelled");
    assert.deepEqual(
      readdirSync(editor.folder).filter((name) => name.endsWith(".mmusic")),
      [],
    );
  });

  // Its bars last 1, 1, 1.5 and 1.5 seconds.
  const SLOWING = {
    "slow.mmusic": {
      tempo: 240,
      sections: [
        {
          id: "a",
          bars: 4,
          tempoMap: [{ beat: 8, bpm: 120 }],
          meterMap: [{ bar: 3, timeSignature: [3, 4] }],
          stems: { pad: "pad.wav" },
        },
      ],
    },
  };

  testWith(
    "a stem's end snaps to bars through changes of tempo and meter",
    SLOWING,
    async (editor, open) => {
      writeTone(editor.path("pad.wav"), { hertz: 440, seconds: 5 });
      await open();
      await editor.shows("4 bars");
      const at = await stemHandles(editor);
      await editor.drag(at(1), at(3.6 / 5));
      assert.equal((await editor.save()).sections[0].bars, 3);
    },
  );

  testWith(
    "a stem that is exported again is measured and drawn again",
    { "pad.mmusic": { tempo: 240, sections: [{ id: "a", stems: { pad: "pad.wav" } }] } },
    async (editor, open) => {
      const sounds = async () =>
        (await editor.colorAt("Stem", await spot(editor.find("img", "Stem"), 0.3, 0.45))) ===
        FIRST_COLOR;
      writeTone(editor.path("pad.wav"), { hertz: 440, seconds: 2 });
      await open();
      await editor.shows("2 bars");
      await until("the waveform", sounds);
      writeTone(editor.path("pad.wav"), { hertz: 440, silence: 2, seconds: 1 });
      await editor.shows("3 bars");
      await until("its silence", async () => !(await sounds()));
    },
  );

  const flat = (layer, db) => ({ layer, parameter: "heat", points: [[0, db]] });
  const CURVES = {
    "curves.mmusic": {
      tempo: 120,
      parameters: [{ name: "heat", default: 0.25 }],
      layers: [{ id: "pad" }, { id: "drums", color: "#ff0000" }],
      curves: [flat("pad", -70), flat("drums", -30)],
      sections: [{ id: "a", bars: 1 }],
    },
  };

  testWith("a curve shows its neighbours and the value now", CURVES, async (editor, open) => {
    await open();
    await editor.tab("Curves");
    const at = await volumeCurve(editor);
    const isReddish = (color) => color.slice(1, 3) > "40" && color.slice(1, 3) > color.slice(5);
    async function reddishNear({ x, y }) {
      const steps = [-1, 0, 1].flatMap((down) => [-4, -1, 0, 1, 4].map((right) => [right, down]));
      const points = steps.map(([right, down]) => ({ x: x + right, y: y + down }));
      const colors = await Promise.all(points.map((point) => editor.colorAt("Curve", point)));
      return colors.some(isReddish);
    }
    await until("the ghost", () => reddishNear(at(0.55, -30)));
    await until("the default", () => reddishNear(at(0.25, -18)));
    assert.equal(await reddishNear(at(1, -18)), false);
    await editor.find("slider", "heat").press("End");
    await until("the new value", () => reddishNear(at(1, -18)));
  });

  const voice = (name) => ({
    algorithm: 7,
    feedback: 0,
    name,
    ops: Array(4).fill({ ratio: 1, level: 1, detune: 0, adsr: { a: 0, d: 0, s: 1, r: 0.01 } }),
  });
  const drone = (name, note) => ({
    name,
    length: 1,
    events: [{ type: "note", id: 1, beat: 0, duration: 1, note, voice: "sine" }],
  });
  const PROJECT = {
    "cave.opm.json": {
      version: 1,
      layers: [drone("bed", 60), drone("tune", 67), drone("bells", 74)],
      sections: [
        { name: "calm", layers: ["bed"] },
        { name: "battle", layers: ["bed", "tune"] },
      ],
      initialSection: "calm",
      tempoMap: [{ beat: 0, bpm: 240 }],
      voices: { sine: voice("sine") },
    },
  };

  testWith(
    "an arrangement project is played, and kept as played",
    PROJECT,
    async (editor, open) => {
      await open();
      await editor.press("Space");
      await editor.hearsPitch(60);
      await editor.click("Switch to battle");
      await editor.hearsPitch(67);
      await editor.click("bells", undefined, "switch");
      await editor.hearsPitch(74);
      await editor.slide("Gain of tune", 0.5);
      await editor.type("Tempo in BPM", "200");
      await until("the tempo", async () => (await editor.now()).tempo === 200);
      await editor.click("Keep as the definition");
      await editor.click("tune in calm");
      const { initialSection, sections, layers, tempoMap } = await editor.save();
      assert.equal(initialSection, "battle");
      assert.deepEqual(
        sections.map((section) => section.layers),
        [
          ["bed", "tune"],
          ["bed", "tune", "bells"],
        ],
      );
      assert.deepEqual([layers[1].gain, tempoMap.at(-1).bpm], [0.5, 200]);
    },
  );

  testWith("notes from a MIDI port are recorded", SONG, async (editor, open) => {
    const jack = { JACK_DEFAULT_SERVER: `attacca-page-${editor.folder.slice(-6)}` };
    const words = [
      "--name",
      jack.JACK_DEFAULT_SERVER,
      "--no-realtime",
      "--sync",
      "--timeout",
      "2000",
    ];
    const programs = [start("jackd", [...words, "-d", "dummy", "-r", "48000", "-p", "1024"])];
    try {
      await start("jack_wait", ["--wait", "--timeout", "60"], jack).ended;
      programs.unshift(start("jack_midiseq", ["keyboard", "12000", "0", "69", "9000"], jack));
      await until("the port", async () => {
        const listing = start("jack_lsp", [], jack);
        await listing.ended;
        return listing.output.includes("keyboard");
      });
      Object.assign(editor.settings, jack);
      await open();
      await editor.click("MIDI input");
      await editor.page.getByRole("menuitemcheckbox", { name: "keyboard" }).click();
      // If JACK stalls, a take may hold no note's start.
      const { notes } = await until("a take", async () => {
        await editor.press("r");
        for (let times = 0; times < 3; times++) await editor.hearsPitch(69);
        await editor.press("r");
        return (await editor.content()).tracks[0].clips?.[0];
      });
      assert.deepEqual([...new Set(notes.map(({ pitch }) => pitch))], [69]);
      await editor.server.stop();
    } finally {
      for (const program of programs) await program.stop();
    }
  });

  testWith(
    "a plugin is added from the browser, and keeps what its controls are set to",
    { "song.msong": { tracks: [TRACK, { id: "kick", name: "Kick" }] } },
    async (editor, open) => {
      await open();
      await editor.press("f");
      await editor.tab("Plugins");
      await editor.find("searchbox", "Search").fill("zamcomp");
      await editor.page.locator(".catalog .name", { hasText: "VST3" }).first().click();
      await editor.slide("Attack", 1);
      await editor.select("Side chain from", "Kick");
      const [insert] = (await editor.save()).tracks[0].inserts;
      assert.match(insert.plugin.name, /^ZamComp/);
      assert.equal(insert.sideChain, "kick");
      await editor.server.stop();
      await open();
      await editor.press("x");
      await editor.click(insert.plugin.name);
      assert.equal(await editor.find("status", "Attack value").textContent(), "100 ms");
    },
  );
});
