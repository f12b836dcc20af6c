// The npm package as a user gets it: unpacked from its tarball, in Node and in Chromium.
// `make web` builds what this needs, in the folder that ATTACCA_BUILD names.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { env } from "node:process";
import { after, before, describe, test } from "node:test";
import { fileURLToPath, pathToFileURL, URL } from "node:url";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";

/* global WebAssembly, OfflineAudioContext, AudioNode, AnalyserNode, window, document */

const root = fileURLToPath(new URL("../../..", import.meta.url));
const build = env.ATTACCA_BUILD ?? join(root, "build");
const site = join(build, "web-demo");
const dist = join(site, "package/dist");
const stored = (name) => readFileSync(join(root, "tests/stored", name));
const pinned = (name) => stored(name).toString().trim();
const script = pinned("pinned.script").split("\n");
const FRAMES = 384000;

// These two also run in the page, so they stand alone.
function hashOf(left, right) {
  const sides = [new Uint32Array(left.buffer), new Uint32Array(right.buffer)];
  let hash = 0xcbf29ce484222325n;
  for (let at = 0; at < 2 * left.length; at++) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(sides[at % 2][at >> 1])) * 0x100000001b3n);
  }
  return hash.toString(16).padStart(16, "0");
}

async function queue(player, lines) {
  await player.play();
  for (const [frame, command, name, value] of lines.map((line) => line.split(" "))) {
    await player.at(parseInt(frame));
    await (command === "set" ? player.set(name, Number(value)) : player[command](name));
  }
}

describe("in Node", async () => {
  const { Arrangement, Player } = await import(pathToFileURL(join(dist, "engine.js")));
  const module = new WebAssembly.Module(readFileSync(join(dist, "attacca.wasm")));
  const open = () => new Player(module, stored("music.mpack"), { sampleRate: 48000 });
  const render = (piece, frames) => {
    const sides = [new Float32Array(frames), new Float32Array(frames)];
    piece.render(...sides);
    return sides;
  };

  test("all that a page downloads is under 150 KB gzipped", (context) => {
    const files = ["attacca.wasm", "index.js", "processor.js"];
    const sizes = files.map((name) => gzipSync(readFileSync(join(dist, name))).length);
    context.diagnostic(files.map((name, at) => `${name} ${sizes[at]}`).join(", "));
    assert.ok(sizes[0] + sizes[1] + sizes[2] < 150000);
  });

  test("the script gives the pinned hash", async () => {
    const player = open();
    await queue(player, script);
    assert.equal(hashOf(...render(player, FRAMES)), pinned("pinned.hash"));
  });

  test("it tells the music's names, and takes timing and labels", () => {
    const player = open();
    const { sections, layers, parameters } = player.info;
    assert.deepEqual(sections[2], { ...sections[2], id: "hit", kind: "stinger", loop: false });
    assert.deepEqual(layers[1], { id: "high", name: "high" });
    assert.deepEqual(parameters[1].labels, ["Field", "Cave"]);
    player.play("storm");
    player.set("area", "Cave");
    render(player, 1000);
    player.goto("calm", { quantum: "sectionEnd", marker: "turn" });
    render(player, 1000);
    assert.equal(player.get("area"), 1);
    assert.deepEqual(player.position().pending, { section: "calm", at: 81767 });
  });

  test("state passes between it and the native library", () => {
    const [player, other] = [open(), open()];
    player.restore(stored("music.state"));
    render(player, 1);
    assert.deepEqual([player.position().section, player.position().beat], ["storm", 3]);
    other.restore(player.save());
    assert.deepEqual(render(other, 5000), render(player, 5000));
  });

  test("failures say why", () => {
    const player = open();
    assert.throws(() => player.set("höhe", 1), { name: "AttaccaError", message: /höhe/ });
    assert.throws(() => player.set("höhe", 1), { id: "unknown-name" });
    assert.throws(() => player.stop({ quantum: "soon" }), /"soon" is not one of immediate/);
    assert.throws(() => player.restore(new Uint8Array(40)), { name: "AttaccaError" });
    assert.throws(() => new Player(module, stored("music.mmusic")), /pack/);
    assert.throws(() => new Player(module, stored("arrangement.mpack")), /arrangement/);
    assert.throws(() => new Arrangement(module, stored("music.mpack")), /arrangement/);
    assert.deepEqual(player.takeWarnings(), []);
  });

  test("its types check a user's code after npm install", () => {
    const folder = mkdtempSync(join(tmpdir(), "attacca-"));
    const run = (program, ...words) => execFileSync(program, words, { cwd: folder });
    const tarball = readdirSync(join(build, "npm")).find((name) => name.endsWith(".tgz"));
    writeFileSync(join(folder, "package.json"), '{"type": "module"}');
    writeFileSync(
      join(folder, "game.ts"),
      `import { MusicNode } from "attacca";
       import { Player } from "attacca/engine";
       const music = await MusicNode.open(new AudioContext(), "theme.mpack");
       music.on("beat", (event) => event.bar + music.position.beatFraction);
       // @ts-expect-error: there is no such quantum
       void music.goto("boss", { quantum: "soon" });
       export const save = (player: Player): Uint8Array => player.save();`,
    );
    run("npm", "install", "--offline", "--no-audit", "--silent", join(build, "npm", tarball));
    const strict = ["--strict", "--noEmit", "--module", "node16", "--target", "es2022"];
    run(join(root, "web/node_modules/.bin/tsc"), ...strict, "game.ts");
    rmSync(folder, { recursive: true });
  });
});

describe("in Chromium", () => {
  const types = { ".html": "text/html", ".js": "text/javascript" };
  const server = createServer(({ url }, response) => {
    const path = url.startsWith("/stored/") ? join(root, "tests", url) : join(site, url);
    try {
      const body = readFileSync(path);
      response.writeHead(200, { "content-type": types[extname(path)] ?? "" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  const errors = [];
  let browser, page;

  before(async () => {
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
    page = await browser.newPage();
    page.setDefaultTimeout(90000);
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
    await page.addScriptTag({ content: `${hashOf}\n${queue}` });
  });

  after(async () => {
    await browser.close();
    server.close();
  });

  test("the worklet gives the pinned hash, and its events", async () => {
    const heard = await page.evaluate(
      async ([lines, frames]) => {
        const { MusicNode } = await import("attacca");
        const context = new OfflineAudioContext(2, frames, 48000);
        const music = await MusicNode.open(context, "stored/music.mpack");
        const sections = [];
        music.on("section", ({ name, frame }) => sections.push([name, music.timeOf(frame)]));
        const stopped = new Promise((resolve) => music.on("stopped", resolve));
        music.connect(context.destination);
        await queue(music, lines);
        const sound = await context.startRendering();
        await stopped;
        return { hash: hashOf(sound.getChannelData(0), sound.getChannelData(1)), sections };
      },
      [script, FRAMES],
    );
    assert.equal(heard.hash, pinned("pinned.hash"));
    assert.deepEqual(heard.sections, [
      ["calm", 0],
      ["storm", 1.6],
      ["calm", 231248 / 48000],
    ]);
  });

  test("an arrangement gives its pinned hash", async () => {
    const heard = await page.evaluate(async (frames) => {
      const { ArrangementNode } = await import("attacca");
      const context = new OfflineAudioContext(2, frames, 48000);
      const music = await ArrangementNode.open(context, "stored/arrangement.mpack");
      const applied = new Promise((resolve) => music.on("applied", resolve));
      music.connect(context.destination);
      await music.play();
      await music.at(96000);
      await music.setTempo(150);
      await music.setSwing(0.5, 0.6);
      await music.switchSection("chase", { fadeSeconds: 0.5 });

      const sound = await context.startRendering();
      const hash = hashOf(sound.getChannelData(0), sound.getChannelData(1));
      return { hash, info: music.info, applied: (await applied).name };
    }, FRAMES);
    assert.deepEqual(heard, {
      hash: pinned("arrangement.hash"),
      info: { sections: ["walk", "chase"], layers: ["bass", "tune", "bells"] },
      applied: "chase",
    });
  });

  test("failures reject with their cause", async () => {
    const causes = await page.evaluate(async () => {
      const { MusicNode } = await import("attacca");
      const context = new OfflineAudioContext(2, 128, 48000);
      const cause = (promise) => promise.catch((error) => `${error.name}: ${error.message}`);
      const music = await MusicNode.open(context, "stored/music.mpack");
      const unknown = await cause(music.goto("nowhere"));
      music.close();
      return [
        await cause(MusicNode.open(context, "absent.mpack")),
        await cause(MusicNode.open(context, new Uint8Array(100))),
        unknown,
        await cause(music.play()),
      ];
    });
    const expected = [/absent.mpack gave HTTP status 404/, /pack/, /nowhere/, /closed/];
    for (const [at, cause] of causes.entries()) {
      assert.match(cause, /^AttaccaError: /);
      assert.match(cause, expected[at]);
    }
  });

  test("the demo sounds, and its music follows the hero into an ambush", async () => {
    await page.evaluate(() => {
      const connect = AudioNode.prototype.connect;
      AudioNode.prototype.connect = function (destination) {
        window.meter = connect.call(this, new AnalyserNode(this.context));
        return connect.call(this, destination);
      };
    });
    const caption = (pattern) => page.locator("#music").filter({ hasText: pattern }).waitFor();
    await page.getByRole("button", { name: "Play" }).click();
    await caption(/^intro, bar 1, beat [2-4]$|^intro, bar [2-4]/);
    await page.waitForFunction(() => {
      const samples = new Float32Array(window.meter.fftSize);
      window.meter.getFloatTimeDomainData(samples);
      return samples.some((sample) => Math.abs(sample) > 0.01);
    });
    await page.locator("canvas").hover({ position: { x: 300, y: 330 } });
    await caption(/and then combat/);
    await caption(/^combat, bar/);
    await page.screenshot({ path: join(build, "web-demo.png") });
    assert.equal(await page.evaluate(() => document.querySelector("button")), null);
    assert.deepEqual(errors, []);
  });
});
