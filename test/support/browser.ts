import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

const PATIENCE_MS = 20_000;

export function launchChromium(...flags) {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM_PATH ?? onPath.find(existsSync);
  if (!executablePath || !existsSync(executablePath)) {
    throw new Error("These tests need Chromium. Install it (apt-get install chromium), or set CHROMIUM_PATH to it.");
  }
  const args = ["--disable-quic", "--disable-background-networking", "--disable-component-update", ...flags];
  return chromium.launch({ executablePath, args });
}

/** Repeats `check` until it stops throwing. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** One player's browser tab. It collects the errors that the page logs or throws. */
export class Tab {
  errors = [];

  static async open(browser, options = {}) {
    const tab = new Tab();
    tab.context = await browser.newContext({ viewport: { width: 900, height: 640 }, ...options });
    await tab.context.addInitScript(() => localStorage.setItem("footfall.help-dismissed", "yes"));
    tab.page = await tab.context.newPage();
    tab.page.setDefaultTimeout(PATIENCE_MS);
    tab.page.on("console", (message) => message.type() === "error" && tab.errors.push(message.text()));
    tab.page.on("pageerror", (error) => tab.errors.push(error.stack));
    return tab;
  }

  async join(server, name) {
    await this.page.goto(`${server.url}/?name=${encodeURIComponent(name)}`);
    await this.ready();
    this.server = server;
    return this;
  }

  async ready() {
    await this.page.locator("#gate").waitFor({ state: "hidden" });
    this.id = await this.page.evaluate(() => footfall.me.id);
  }

  pose() {
    return this.page.evaluate(() => footfall.me.pose());
  }

  /** Waits until the character rests at a point and the camera has caught up with it. */
  async restsAt(point, withinM = 0.15) {
    await eventually(async () => {
      const { x, z, speed } = await this.pose();
      assert.ok(speed === 0 && Math.hypot(x - point.x, z - point.z) < withinM, `at ${x}, ${z} doing ${speed} m/s`);
    });
    await this.page.waitForFunction(() => {
      const { x, y } = footfall.toScreen(footfall.me.pose());
      return Math.hypot(x - innerWidth / 2, y - innerHeight / 2) < 1.5;
    });
    return this.pose();
  }

  async teleport(spot) {
    await this.server.teleport(this.id, { surface: 0, ...spot });
    await this.restsAt(spot);
  }

  toScreen({ x, z }) {
    return this.page.evaluate((point) => footfall.toScreen(point), { x, z });
  }

  async click(point) {
    const { x, y } = await this.toScreen(point);
    await this.page.mouse.click(x, y);
  }

  /** Holds a key until `isThere`, which runs in the page, comes true. */
  async holdUntil(key, isThere) {
    await this.page.keyboard.down(key);
    await this.page.waitForFunction(isThere);
    await this.page.keyboard.up(key);
  }

  /** What is on screen at each point of the map, as `rrggbb`. */
  async colorsAt(...points) {
    const { data, width } = PNG.sync.read(await this.page.screenshot({ scale: "css" }));
    const places = await Promise.all(points.map((point) => this.toScreen(point)));
    return places.map(({ x, y }) => {
      const at = (Math.floor(y) * width + Math.floor(x)) * 4;
      return data.toString("hex", at, at + 3);
    });
  }

  shows(point, color) {
    return eventually(async () => assert.deepEqual(await this.colorsAt(point), [color]));
  }

  reads(selector, pattern) {
    return eventually(async () => assert.match(await this.page.locator(selector).innerText(), pattern));
  }

  label(name) {
    return this.page.locator(".label", { hasText: name });
  }
}
