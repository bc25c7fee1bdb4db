import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { PNG } from "pngjs";
import { checkCommand } from "../../src/cli/check.ts";
import { PLAN_COLOURS } from "../../src/maps/floor-plan.ts";
import { group, IMAGE, object, objects, tiledMap, tiles, writeFiles, writeMap } from "../support/tiled-fixtures.ts";

async function check(...words: string[]): Promise<string> {
  let output = "";
  const writeOut = (text: string) => {
    output += text;
  };
  await checkCommand().configureOutput({ writeOut }).parseAsync(words, { from: "user" });
  return output;
}

const report = async (...words: string[]) => JSON.parse(await check(...words, "--json"));

/** From west to east: a yard, a room behind a doorway, and a sealed room. South of them, an island. */
const GROUND = tiles("floor", [
  "......#.#.",
  "........#.",
  "......####",
  "~~~~~~~~~~",
  "~~~~~~~~~~",
  "~~~~~~~~~~",
  "~~~~~~~~..",
]);
const SPAWN = object("spawn", "yard", [0.5, 2.5]);
const DOOR = object("door", "gate", [6, 1, 1, 1], { locked: true });
const LOFT = group("../loft", [tiles("boards", ["    ..", "      "])], { class: "storey" });
const STAIRS = object("stairs", "steps", [1, 0, 3, 1], { up: "east" });
const mapWith = (...list) => writeMap([GROUND, objects("things", [SPAWN, DOOR, ...list])]);

describe("footfall check on a folder", () => {
  const portal = (name, x, properties) => object("portal", name, [x, 0, 1, 1], properties);
  const files = (...portals) => ({
    "town.tmj": tiledMap([GROUND, objects("things", [SPAWN, ...portals])]),
    "cave.tmj": tiledMap([GROUND, objects("things", [object("place", "island", [9, 6.5])])]),
    "sheet.png": IMAGE,
  });

  it("names the portals that lead to no map or no place", async () => {
    const town = writeFiles(
      files(
        portal("a", 0, { map: "cove", place: "island" }),
        portal("b", 1, { map: "cave", place: "isle" }),
        portal("c", 2, { place: "island" }),
      ),
    );
    const faultsOf = ({ warnings }) => warnings.map((warning) => warning.replace(/.*the portal /, ""));
    assert.deepEqual(faultsOf(await report(dirname(town))), [
      '"a" leads nowhere: there is no map "cove".',
      '"b" leads nowhere: the map "cave" has no place "isle".',
      '"c" leads nowhere: the map "town" has no place "island".',
    ]);
    assert.match(faultsOf(await report(town))[1], /"cave" is only loaded with the whole folder/);
  });

  it("counts what a portal leads to as reachable, and names a portal that is not", async () => {
    const town = writeFiles(
      files(portal("down", 0, { map: "cave", place: "island" }), portal("sealed", 9, { place: "yard" })),
    );
    const { maps } = await report(dirname(town));
    assert.deepEqual(
      maps.map(({ name, warnings }) => [name, warnings.length]),
      [
        ["town", 1],
        ["cave", 0],
      ],
    );
    assert.match(maps[0].warnings[0], /the portal "sealed" is unreachable/);
  });
});

describe("footfall check", () => {
  it("reports a sound map's size and contents", async () => {
    const map = mapWith(object("place", "behind the gate", [7.5, 0.5]));
    const { width, height, blocked, things, places, warnings } = await report(map);
    assert.deepEqual(
      { width, height, blocked, things, warnings },
      { width: 10, height: 7, blocked: 7, things: { door: ["gate"] }, warnings: [] },
    );
    assert.deepEqual(places.yard, { x: 0.5, y: 0, z: 2.5, floor: 0, surface: 0 });
    assert.match(await check(map), /10 × 7 cells, 7 blocked\n.*doors +"gate"\n.*no warnings/s);
  });

  it("blocks each layer that it is given", async () => {
    const map = writeMap([tiles("floor", ["..."]), tiles("trees", [".  "]), tiles("rocks", [" . "])]);
    assert.equal((await report(map, "--blocked-layer", "trees", "--blocked-layer", "rocks")).blocked, 2);
  });

  it("names what cannot be reached, with its layer and cell", async () => {
    const map = mapWith(
      object("", "cell", [9.5, 0.5]),
      object("", "brick", [8.5, 1.5]),
      object("chair", "stool", [9.5, 1.5]),
    );
    const noWay = "no way leads there from the spawn, even with every door open.";
    assert.deepEqual((await report(map)).warnings, [
      `Layer "things", cell 9,0: the place "cell" is unreachable: ${noWay}`,
      'Layer "things", cell 8,1: the place "brick" is unreachable: it is in a wall.',
      `Layer "things", cell 9,1: the chair "stool" is unreachable: ${noWay}`,
    ]);
  });

  it("counts a place as reached when a boat goes there", async () => {
    const places = [object("", "island", [9.5, 6.5]), object("", "buoy", [4.5, 5.5]), object("", "cell", [9.5, 0.5])];
    const unreached = async (...more) =>
      (await report(mapWith(...places, ...more))).warnings.map((text) => /place "(\w+)"/.exec(text)?.[1]);
    assert.deepEqual(await unreached(), ["island", "buoy", "cell"]);
    assert.deepEqual(await unreached(object("mount", "ferry", [0.5, 3.5], { mount: "boat" })), ["cell"]);
  });

  it("names a level without stairs, and stairs that end on other stairs", async () => {
    const warningsWith = async (...list) =>
      (await report(writeMap([GROUND, LOFT, objects("things", [SPAWN, ...list])]))).warnings;
    assert.deepEqual(await warningsWith(), ['Layer "../loft": no stairs or ramp leads to this level.']);
    assert.deepEqual(await warningsWith(STAIRS), []);
    const across = object("dungeon", "pit", [0, 0, 1, 1], { down: "north", floors: 1 });
    assert.match(
      (await warningsWith(STAIRS, across)).join(),
      /cell 0,0: the flight "steps" leads nowhere: its end is on stairs/,
    );
  });

  it("draws each level into the folder that it is given", async () => {
    const map = writeMap([GROUND, LOFT, objects("things", [SPAWN, DOOR, STAIRS])]);
    const folder = join(dirname(map), "plans");
    const { pictures } = await report(map, "--png", folder);
    assert.deepEqual(
      pictures.map((file) => [dirname(file), basename(file)]),
      [
        [folder, "map.0-ground.png"],
        [folder, "map.1--loft.png"],
      ],
    );

    const { data, width } = PNG.sync.read(readFileSync(pictures[0]));
    const scale = width / 12;
    const colourAt = (x: number, z: number) => data.readUIntBE(((z + 1.5) * scale * width + (x + 1.5) * scale) * 4, 3);
    const cells = {
      outdoors: [2, 2],
      indoors: [5, 0],
      wall: [6, 0],
      water: [0, 3],
      cutOff: [9, 0],
      closedDoor: [6, 1],
      spawn: [0, 2],
    };
    for (const [name, [x, z]] of Object.entries(cells)) assert.equal(colourAt(x, z), PLAN_COLOURS[name], name);
  });

  it("throws the cause when the map cannot be served", async () => {
    await assert.rejects(
      check(writeMap([GROUND], { orientation: "hexagonal" })),
      /map\.tmj: its orientation is "hexagonal"/,
    );
  });
});
