import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { connect } from "footfall/client";
import { PNG } from "pngjs";
import { eventually, launchChromium, Tab } from "../support/browser.ts";
import { codeBlocks, freePort, newFolder, packed, run, save, start } from "../support/installs.ts";

/** Each test goes on through the page from where the last one stopped. */
describe("the tutorial", function () {
  this.timeout(240_000);
  const blocks = codeBlocks("docs/tutorial.md");
  let [folder, env, server, browser, tab, bob, url] = [];

  /** Saves the files and runs the commands before the next one that serves the game, and starts that. */
  async function followUntil(command) {
    let output = "";
    for (let block = blocks.shift(); block.code.trim() !== command; block = blocks.shift()) {
      if (block.file) save(folder, block.file, block.code);
      else output += await run(`set -e\n${block.code}pwd`, folder, env);
      if (!block.file) folder = output.trim().split("\n").at(-1);
    }
    await server?.stop();
    server = start(command, folder, env);
    [, url] = await server.says(/running at (\S+)\n/);
    return output;
  }

  /** The camera keeps the player in the middle, at 48 pixels a metre. */
  const screenAt = (east, south) => [450 + 48 * east, 320 + 48 * south];
  const ada = () => [...bob.others()].find(({ name }) => name === "Ada");
  const shows = (colour, east, south) =>
    eventually(async () => {
      const [x, y] = screenAt(east, south);
      const [red, green, blue] = PNG.sync.read(await tab.page.screenshot({ clip: { x, y, width: 1, height: 1 } })).data;
      assert.equal(blue > green ? "water" : green > red + 30 && green > 100 ? "grass" : "other", colour);
    });

  before(async () => {
    folder = newFolder();
    env = { FOOTFALL: await packed(), PORT: await freePort() };
    browser = await launchChromium();
    tab = await Tab.open(browser);
  });

  after(async () => {
    await Promise.all([bob?.leave(), browser?.close()]);
    await server?.stop();
  });

  it("starts a game through npx that outlives npx's copy", async () => {
    await followUntil("npm run dev");
    const cache = join((await run("npm config get cache", folder)).trim(), "_npx");
    const tarball = env.FOOTFALL.split("/").slice(-3).join("/");
    const [own] = readdirSync(cache)
      .map((name) => join(cache, name, "package.json"))
      .filter((manifest) => existsSync(manifest) && readFileSync(manifest, "utf8").includes(tarball));
    rmSync(join(own, ".."), { recursive: true });

    bob = await connect(url, { name: "Bob" });
    await tab.page.goto(`${url}/?name=Ada`);
    await tab.reads("#status", /Click to walk/);
    await shows("grass", -4, 3);
    await tab.page.keyboard.press("Space");
    await eventually(() => assert.equal(ada().fields.coins, 1));
  });

  it("names a broken save, and brings the players back on the next good one", async () => {
    const map = readFileSync(join(folder, "maps/world.tmx"), "utf8");
    save(folder, "maps/world.tmx", map.replace("6,6,", "6,99,"));
    await server.says(/The map cannot be served\. .*world\.tmx.*ground.*99/);
    const before = bob.room.mapHash;
    const flooded = map.replace(/(?:[\d,]+\n){6}(?=<\/data>)/, (rows) => rows.replace(/\d/g, "4"));
    save(folder, "maps/world.tmx", flooded);
    await eventually(() => assert.notEqual(bob.room.mapHash, before));
    await shows("water", -4, 3);
    await eventually(() => assert.equal(ada().fields.coins, 1));
  });

  it("ends with a map and an action of one's own, which pass their tests", async () => {
    await Promise.all([bob.leave(), tab.page.goto("about:blank")]);
    assert.match(await followUntil("npm start"), /pass 2\n/);
    assert.deepEqual(blocks, []);
  });

  it("lets a player dig, walk to the well and wish, in the built page", async () => {
    bob = await connect(url, { name: "Bob" });
    tab = await Tab.open(browser);
    await tab.page.goto(`${url}/?name=Ada`);
    await shows("water", -3, 0);
    await eventually(async () => {
      await tab.page.keyboard.press("Space");
      assert.ok(ada().fields.coins >= 3);
    });
    await tab.page.mouse.click(...screenAt(6, 1));
    await tab.reads("#status", /Press W/);

    const news = new Promise((resolve) => bob.once("message", (_, text) => resolve(text)));
    tab.page.once("dialog", (dialog) => dialog.accept("<b>a boat</b>"));
    await tab.page.keyboard.press("w");
    await tab.reads("#status", /^Ada wishes for <b>a boat<\/b>\.$/);
    assert.equal(await news, "Ada wishes for <b>a boat</b>.");
    assert.deepEqual(tab.errors, []);
  });
});
