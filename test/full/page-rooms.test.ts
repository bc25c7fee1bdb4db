import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import express from "express";
import { createServer, loadWorld } from "footfall";
import { connect } from "footfall/client";
import { build } from "vite";
import { simulateLink } from "../../src/server/link-simulator.ts";
import { eventually, launchChromium, Tab } from "../support/browser.ts";
import { COLORS, paintedWorld } from "../support/painted-map.ts";

const inRepo = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const demoWorld = () => loadWorld(inRepo("maps/demo/world.tmj"));

describe("the page between rooms", function () {
  this.timeout(90_000);
  let browser, server, tab, cleanup;

  async function serve(options) {
    server = await createServer({ port: 0, log: "silent", ...options });
    cleanup.defer(server.close);
  }

  before(async () => {
    browser = await launchChromium("--disable-gpu");
  });

  beforeEach(async () => {
    cleanup = new AsyncDisposableStack();
    tab = await Tab.open(browser, { reducedMotion: "reduce" });
  });

  afterEach(async () => {
    await tab.context.close();
    await cleanup.disposeAsync();
    // Chromium itself logs each connection that fails.
    assert.deepEqual(
      tab.errors.filter(
        (error) => !/^Failed to load resource: (net::|.*status of (401|503))|^WebSocket connection/.test(error),
      ),
      [],
    );
  });

  after(() => browser?.close());

  it("crosses a border with the same picture, nothing painted again and nobody blinking", async () => {
    await serve({ world: await demoWorld() });
    await tab.join(server, "Ada");
    const watcher = await connect(server.url, { name: "Watcher" });
    cleanup.defer(() => watcher.leave());
    await server.teleport(watcher.id, { x: 128, z: 117 });
    const walkTo = async (x) => {
      await tab.click({ x, z: 120 });
      await tab.restsAt({ x, z: 120 });
    };
    const isIn = (room) => tab.page.waitForFunction((key) => footfall.me.room.key === key, room);
    const ground = Array.from({ length: 24 }, (_, index) => ({ x: 116.3 + index, z: 122.3 + (index % 6) }));
    await tab.teleport({ x: 122, z: 120 });
    await walkTo(128);
    await isIn("world/0,0");
    const before = await tab.colorsAt(...ground);
    await walkTo(134);
    await isIn("world/1,0");
    await walkTo(128);
    assert.deepEqual(await tab.colorsAt(...ground), before);

    await tab.page.evaluate(() => {
      const seen = { paintings: 0, frames: 0, blinks: 0 };
      const { getContext } = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function (...options) {
        seen.paintings++;
        return getContext.apply(this, options);
      };
      const look = () => {
        seen.frames++;
        if (!document.querySelector("#labels").textContent.includes("Watcher")) seen.blinks++;
        requestAnimationFrame(look);
      };
      look();
      window.seen = seen;
    });
    await walkTo(122);
    await isIn("world/0,0");
    const { frames, ...faults } = await tab.page.evaluate(() => seen);
    assert.ok(frames > 10);
    assert.deepEqual(faults, { paintings: 0, blinks: 0 });
    await tab.page.keyboard.press("Backquote");
    await tab.reads("#room", /world\/0,0/);
  });

  it("shows what the first room knew nothing of", async () => {
    const world = await demoWorld();
    await serve({ world });
    await tab.join(server, "Ada");
    const far = { x: 300, z: 132 };
    const wall = { x: 303.5, z: 132.5 };
    await tab.teleport(far);
    const before = await tab.colorsAt(wall);
    world.setBlocked(wall, true);
    await eventually(async () => assert.notDeepEqual(await tab.colorsAt(wall), before));
    world.setBlocked(wall, false);
    await tab.shows(wall, before[0]);
  });

  it("walks through a portal to another map, and back", async () => {
    await serve({
      world: await Promise.all(["yard", "cave"].map((map) => loadWorld(inRepo(`maps/portals/${map}.tmj`)))),
    });
    await tab.join(server, "Ada");
    const isGrass = async (point) => {
      const [red, green, blue] = Buffer.from((await tab.colorsAt(point))[0], "hex");
      return green > red + 20 && green > blue + 20;
    };
    const spot = { x: 7.5, z: 8.5 };
    const [yard, cave] = server.worlds;
    await tab.teleport({ x: 14, z: 12 });
    assert.ok(await isGrass(spot));
    await tab.steerUntil("north", () => footfall.me.room.map === "cave");
    await tab.page.locator("#curtain:not(.drawn)").waitFor({ state: "attached" });
    await tab.teleport(cave.places.get("entrance"));
    assert.ok(!(await isGrass(spot)));
    await tab.click({ x: 10, z: 12.5 });
    await tab.restsAt(yard.places.get("cave-mouth"));
    await eventually(async () => assert.ok(await isGrass(spot)));
  });

  it("says that it is reconnecting, and walks on afterwards", async () => {
    const map = await paintedWorld();
    cleanup.defer(map.remove);
    await serve({ world: map.world });
    const link = await simulateLink({ targetPort: server.port, roundTripMs: 20 });
    cleanup.defer(() => link.close());
    await tab.join({ ...server, url: `http://127.0.0.1:${link.port}` }, "Ada");
    link.stall(1500);
    link.cut();
    await tab.reads("#link", /Reconnecting/);
    await tab.reads("#toast", /You are back/);
    await tab.reads("#link", /^$/);
    await tab.click({ x: 27, z: 24 });
    await tab.restsAt({ x: 27, z: 24 });
  });

  it("waits out a restart, and shows the map that the server has then", async () => {
    const map = await paintedWorld();
    cleanup.defer(map.remove);
    const secret = "s".repeat(32);
    await serve({ world: await loadWorld(inRepo("maps/portals/yard.tmj")), secret });
    await tab.join(server, "Ada");
    await server.close();
    await tab.reads("#link", /restarting/);
    await serve({ world: map.world, secret, port: server.port });
    await tab.shows({ x: 26.5, z: 23.5 }, COLORS.grass);

    await server.close();
    await serve({ world: map.world, port: server.port });
    await tab.reads("#gate-message", /would not let/);
  });

  it("leaves the game when the tab goes elsewhere", async () => {
    await serve({ world: await loadWorld(inRepo("maps/portals/yard.tmj")) });
    await tab.join(server, "Ada");
    await tab.page.goto(`${server.url}/healthz`);
    await eventually(async () => assert.equal(await server.character(tab.id), undefined));
  });

  it("plays from a folder of another origin", async () => {
    const [map, folder] = await Promise.all([paintedWorld(), mkdtemp(join(tmpdir(), "footfall-hosted-"))]);
    cleanup.defer(() => Promise.all([map.remove(), rm(folder, { recursive: true })]));
    const host = express().use("/game", express.static(folder)).listen(0, "127.0.0.1");
    await once(host, "listening");
    cleanup.defer(() => void host.close());
    const origin = `http://127.0.0.1:${host.address().port}`;
    await serve({ world: map.world, allowedOrigins: [origin] });
    process.env.VITE_FOOTFALL_SERVER = server.url;
    cleanup.defer(() => void delete process.env.VITE_FOOTFALL_SERVER);
    await build({ root: inRepo("client"), logLevel: "silent", build: { outDir: folder } });

    await tab.join({ ...server, url: `${origin}/game` }, "Ada");
    await tab.click({ x: 27, z: 24 });
    await tab.restsAt({ x: 27, z: 24 });
    await tab.shows({ x: 24.5, z: 23.5 }, COLORS.grass);
    assert.deepEqual(tab.errors, []);
  });
});
