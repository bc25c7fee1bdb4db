import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { generateCommand } from "../../src/cli/generate.ts";
import { loadWorlds, readMaps } from "../../src/maps/load-world.ts";
import { Survey } from "../../src/maps/survey.ts";
import { World } from "../../src/maps/world.ts";
import { Cell, MEDIA } from "../../src/world/cells.ts";
import { writeFiles } from "../support/tiled-fixtures.ts";

const usedFolder = () => dirname(writeFiles({ "notes.txt": "mine" }));

async function generate(folder: string, ...words: string[]): Promise<string> {
  const quiet = { writeOut: () => {}, writeErr: () => {} };
  await generateCommand()
    .exitOverride()
    .configureOutput(quiet)
    .parseAsync([folder, ...words], { from: "user" });
  return folder;
}

const generateNew = (size: string, seed: number) =>
  generate(join(usedFolder(), "new"), "--size", size, "--seed", `${seed}`);

describe("footfall generate", () => {
  for (const [size, seed] of [
    ["64x64", 1],
    ["254x70", 5],
    ["601x530", 3],
  ] as const) {
    it(`makes a sound and connected world of ${size}`, async () => {
      const [map, ...others] = await readMaps(await generateNew(size, seed));
      const world = new World(map);
      const [{ width, depth, cells, heights }] = map.blueprint.levels;
      assert.equal(`${width}x${depth}`, size);
      assert.deepEqual([others, world.warnings, new Survey(map).mistakes()], [[], [], []]);
      assert.ok(world.spawn && heights && map.blueprint.levels.some((level) => level.dungeon));
      assert.ok(map.blueprint.things.some(({ kind, surface }) => kind === "door" && surface === 0));
      assert.ok(!cells.some((cell) => cell & Cell.Steep));
      const outdoors = cells.filter((cell) => !(cell & MEDIA.outdoors.mask)).length;
      assert.ok(world.navigator.largestArea().size > 0.95 * outdoors);
    });
  }

  it("makes the same world from the same seed, and another from another", async () => {
    const fingerprintOf = async (seed: number) => (await loadWorlds(await generateNew("96x96", seed)))[0].fingerprint;
    assert.equal(await fingerprintOf(5), await fingerprintOf(5));
    assert.notEqual(await fingerprintOf(5), await fingerprintOf(6));
  });

  it("writes into a folder that is not empty only when forced, and deletes nothing", async () => {
    const folder = usedFolder();
    await assert.rejects(generate(folder, "--size", "64"), /not empty.*--force/);
    assert.deepEqual(readdirSync(folder), ["notes.txt"]);
    await generate(folder, "--size", "64", "--force");
    assert.deepEqual(readdirSync(folder).sort(), ["notes.txt", "pieces", "tilesets", "world.world"]);
    assert.equal(readFileSync(join(folder, "notes.txt"), "utf8"), "mine");
  });

  it("refuses a size or a seed that it cannot use", async () => {
    await assert.rejects(generateNew("big", 1), /such as 1024x512/);
    await assert.rejects(generateNew("63x100", 1), /got 63 × 100/);
    await assert.rejects(generateNew("4097x4096", 1), /got 4097 × 4096/);
    await assert.rejects(generateNew("64", 1.5), /whole number/);
  });
});
