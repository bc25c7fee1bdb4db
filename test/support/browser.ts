import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { PNG } from "pngjs";

import { launchChromium } from "../../loadtest/page/chromium.ts";

export { launchChromium };

const PATIENCE_MS = 20_000;
export const PHONE = { viewport: { width: 390, height: 720 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
const WAYS = { north: ["KeyW", 0, -1], east: ["KeyD", 1, 0], south: ["KeyS", 0, 1], west: ["KeyA", -1, 0] };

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
    tab.hasTouch = options.hasTouch;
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
    await (this.hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
  }

  press(selector, options) {
    return this.page.locator(selector)[this.hasTouch ? "tap" : "click"](options);
  }

  async touch(type, ...touchPoints) {
    this.session ??= await this.context.newCDPSession(this.page);
    await this.session.send("Input.dispatchTouchEvent", { type, touchPoints });
  }

  /** Holds a key, or on a phone the stick, until `isThere` comes true in the page. */
  async steerUntil(way, isThere) {
    const [key, right, down] = WAYS[way];
    if (this.hasTouch) {
      const { x, y, width } = await this.page.locator("#stick").boundingBox();
      await this.touch("touchStart", { x: x + width * (0.5 + right * 0.4), y: y + width * (0.5 + down * 0.4) });
    } else await this.page.keyboard.down(key);
    await this.page.waitForFunction(isThere);
    await (this.hasTouch ? this.touch("touchEnd") : this.page.keyboard.up(key));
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

  /** Indoors, a colour is multiplied by the room's warm light. */
  showsLit(point, color) {
    const lit = Buffer.from(color, "hex").map((channel, index) => (channel * [0xd6, 0xb9, 0xa2][index]) / 255);
    return eventually(async () => {
      const [seen] = await this.colorsAt(point);
      assert.ok(
        Buffer.from(seen, "hex").every((channel, index) => Math.abs(channel - lit[index]) < 3),
        seen,
      );
    });
  }

  reads(selector, pattern) {
    return eventually(async () => assert.match(await this.page.locator(selector).innerText(), pattern));
  }

  label(name) {
    return this.page.locator(".label", { hasText: name });
  }
}

/** Call it in a `describe`. What it gives is the one Chromium, without a GPU, that those tests share. */
export function sharedChromium() {
  let browser;
  before(async () => {
    browser = await launchChromium("--disable-gpu");
  });
  after(() => browser?.close());
  return () => browser;
}
