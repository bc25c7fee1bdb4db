import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { createServer, loadWorld } from "footfall";
import { eventually, launchChromium, Tab } from "../support/browser.ts";

const DEMO = fileURLToPath(new URL("../../maps/demo/world.tmj", import.meta.url));

const brightnessOf = (color) => Math.max(...Buffer.from(color, "hex"));

describe("the demo world in the page", function () {
  this.timeout(90_000);
  let browser, world, server;

  before(async () => {
    browser = await launchChromium("--enable-unsafe-swiftshader");
    world = await loadWorld(DEMO);
    server = await createServer({ world, port: 0, log: "silent" });
  });

  after(async () => {
    await browser?.close();
    await server?.close();
  });

  for (const [renderer, context] of [
    ["CANVAS", "2d"],
    ["WEBGL", "webgl"],
  ]) {
    it(`shows the village by day and the crypt dark, on ${context}`, async () => {
      const tab = await Tab.open(browser, { viewport: { width: 800, height: 480 } });
      await tab.page.addInitScript((name) => Object.assign(window, { [`FORCE_${name}`]: true }) && 0, renderer);
      await tab.join(server, "Ada");
      assert.ok(await tab.page.locator("#map canvas").evaluate((canvas, type) => !!canvas.getContext(type), context));

      for (const [name, floor] of [
        ["bridge-top", /Ground/],
        ["inn-upstairs", /Floor 1/],
        ["crypt-bottom", /Crypt, level \d/],
        ["square", /Ground/],
      ]) {
        const place = world.places.get(name);
        await tab.teleport(place);
        await tab.reads("#floor", floor);
        await eventually(async () => {
          const [near, far] = await tab.colorsAt(
            { x: place.x + 0.8, z: place.z },
            { x: place.x - 12, z: place.z + 6.5 },
          );
          assert.ok(brightnessOf(near) > 40, `${name} is ${near} by the player`);
          assert.equal(brightnessOf(far) < 45, place.floor < 0, `${name} is ${far} far away`);
        });
      }
      assert.deepEqual(tab.errors, []);
      await tab.context.close();
    });
  }
});
