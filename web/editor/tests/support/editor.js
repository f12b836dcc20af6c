// `attacca edit` with its page open in Chromium, and what a user's hands can do there.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { env } from "node:process";
import { URL } from "node:url";
import { chromium } from "playwright-core";
import { floatsOf, hertzOf, level, RATE } from "./audio.js";
import { build, PATIENCE_MS, start, until } from "./programs.js";

/* global fetch, requestAnimationFrame, document */

export function launch() {
  const onPath = env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "chromium is not on PATH: run `scripts/setup test`, or set CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export class Editor {
  folder = realpathSync(mkdtempSync(join(tmpdir(), "attacca-editor-")));
  /** Whatever the page threw, or the browser refused it. */
  faults = [];
  /** The environment of `attacca edit`. */
  settings = { XDG_CACHE_HOME: join(this.folder, ".cache"), ATTACCA_PLUGIN_TIMEOUT: "200" };

  constructor(browser, viewport = { width: 1280, height: 720 }) {
    this.browser = browser;
    this.viewport = viewport;
  }

  path(name) {
    return join(this.folder, name);
  }

  /** Without a name, on the start page. */
  async open(name = ".") {
    const words = ["edit", this.path(name), "--port", "0", "--no-browser"];
    this.server = start(join(build, "attacca"), words, this.settings);
    await until("the editor's address", () => this.server.output.includes("\n"));
    this.url = new URL(this.server.output.split("\n")[0]);
    this.page ??= await this.newPage();
    await this.page.goto(this.url.href);
    await this.settle();
  }

  async newPage() {
    const page = await this.browser.newPage({ viewport: this.viewport });
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on(
      "console",
      (line) => /Content Security/.test(line.text()) && this.faults.push(line.text()),
    );
    return page;
  }

  async close() {
    await this.page?.close();
    await this.server?.stop();
    rmSync(this.folder, { recursive: true });
    assert.deepEqual(this.faults, []);
  }

  // ---- Looking

  request(route, options = {}) {
    const headers = {
      Authorization: `Bearer ${this.url.searchParams.get("token")}`,
      "Content-Type": "application/json",
    };
    return fetch(new URL(`/api/${route}`, this.url), { headers, ...options });
  }

  async state() {
    return (await this.request("state", { method: "POST", body: "{}" })).json();
  }

  async content() {
    return (await this.state()).content;
  }

  async now() {
    return (await this.state()).now;
  }

  /** The next stretch of what the editor sounds. */
  async listen(seconds) {
    const from = (await this.now()).frame;
    await until("sound", async () => (await this.now()).frame >= from + seconds * RATE);
    return (await this.heard(from)).subarray(0, 2 * Math.round(seconds * RATE));
  }

  async heard(from) {
    return floatsOf(await (await this.request(`heard?from=${from}`)).arrayBuffer());
  }

  hearsPitch(pitch) {
    return until(
      `pitch ${pitch}`,
      async () => level(await this.listen(0.2), hertzOf(pitch)) > 0.004,
    );
  }

  /** What a canvas shows at a point of the page, as #rrggbb. */
  colorAt(name, point) {
    return this.find("img", name).evaluate((canvas, { x, y }) => {
      const { left, top } = canvas.getBoundingClientRect();
      const { data } = canvas.getContext("2d").getImageData(x - left, y - top, 1, 1);
      return `#${[...data.slice(0, 3)].map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
    }, point);
  }

  /** Waits until the page has its answers and has drawn them. */
  settle() {
    return this.page.evaluate(async () => {
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector(".app[data-busy=false]") && !document.querySelector("dialog"));
    });
  }

  find(role, name, within = this.page) {
    return within.getByRole(role, { name, exact: true });
  }

  shows(text, within = this.page) {
    return within.getByText(text).first().waitFor();
  }

  // ---- Doing

  async click(name, within, role = "button") {
    await this.find(role, name, within).first().click();
    await this.settle();
  }

  tab(name) {
    return this.click(name, undefined, "tab");
  }

  async menu(...names) {
    for (const name of names)
      await this.page.locator(".menu").getByLabel(name, { exact: true }).click();
    await this.settle();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settle();
  }

  async type(name, text, within) {
    await this.find("textbox", name, within).fill(text);
    await this.press("Enter");
  }

  async select(name, label, within) {
    await this.find("combobox", name, within).selectOption({ label });
    await this.settle();
  }

  async clickAt({ x, y }, { holding, ...options } = {}) {
    if (holding) await this.page.keyboard.down(holding);
    await this.page.mouse.click(x, y, options);
    if (holding) await this.page.keyboard.up(holding);
    await this.settle();
  }

  doubleClickAt(point) {
    return this.clickAt(point, { clickCount: 2 });
  }

  async menuAt(point, ...names) {
    await this.clickAt(point, { button: "right" });
    await this.menu(...names);
  }

  /** `before` runs before the button is let go. */
  async drag(from, to, { holding, before } = {}) {
    const { mouse, keyboard } = this.page;
    await mouse.move(from.x, from.y);
    await mouse.down();
    if (holding) await keyboard.down(holding);
    await mouse.move(to.x, to.y, { steps: 3 });
    await before?.();
    await mouse.up();
    if (holding) await keyboard.up(holding);
    await this.settle();
  }

  /** Drags a slider's thumb to a share of its travel. */
  async slide(name, share, within) {
    const slider = this.find("slider", name, within);
    await slider.scrollIntoViewIfNeeded();
    const vertical = (await slider.getAttribute("aria-orientation")) === "vertical";
    const to = vertical ? await spot(slider, 0.5, 1 - share) : await spot(slider, share, 0.5);
    await this.drag(await spot(slider.locator(".thumb").last()), to);
  }

  async save() {
    await this.press("Control+s");
    const { document } = await this.state();
    assert.equal(document.dirty, false);
    return JSON.parse(readFileSync(document.path, "utf8"));
  }
}

/** A point in an element, as shares of its width and height. */
export async function spot(element, across = 0.5, down = 0.5) {
  const { x, y, width, height } = await element.boundingBox();
  return { x: x + across * width, y: y + down * height };
}
