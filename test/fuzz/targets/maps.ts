import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { readMap } from "../../../src/maps/load-world.ts";
import { MapError } from "../../../src/maps/map-error.ts";
import { Survey } from "../../../src/maps/survey.ts";
import { World } from "../../../src/maps/world.ts";
import { excerptFor } from "../../../src/world/excerpt.ts";
import { Tracts } from "../../../src/world/tracts.ts";
import { IMAGE, writeFiles } from "../../support/tiled-fixtures.ts";
import { mutateBytes, mutateMarkup, mutateValue, pick } from "../mutate.ts";
import { SAMPLE_MAPS } from "../sample-maps.ts";

const VOCABULARY = [
  ...["door", "bed", "mount", "stairs", "dungeon", "portal", "place", "spawn", "water", "area", "collision", "ground"],
  ...["storey", "deck", "dungeon-floor", "height", "group", "tilelayer", "objectgroup", "base64", "zstd", "east"],
];

function damagedFiles(random) {
  const files = pick(random, SAMPLE_MAPS);
  const names = Object.keys(files);
  const name = random() < 0.6 ? names[0] : pick(random, names);
  const isText = typeof files[name] === "string";
  const textOf = (content) => (isText ? content : (JSON.stringify(content) ?? ""));
  const damaged =
    random() < 0.15 || name.endsWith(".map")
      ? mutateBytes(random, Buffer.from(textOf(files[name])))
      : textOf((isText ? mutateMarkup : mutateValue)(random, files[name], [...VOCABULARY, ...names]));
  return { ...files, [name]: damaged, "sheet.png": IMAGE };
}

const numbersIn = (value) =>
  value instanceof Object && !ArrayBuffer.isView(value)
    ? Object.values(value).flatMap(numbersIn)
    : typeof value === "number"
      ? [value]
      : [];

/** A damaged map is refused in one line, or else it can be checked, served and walked in. */
export async function attempt(random) {
  const path = writeFiles(damagedFiles(random));
  let map;
  try {
    map = await readMap(path);
  } catch (error) {
    if (!(error instanceof MapError)) throw error;
    assert.match(error.message, /^.{1,1000}$/);
    return "refused";
  } finally {
    rmSync(dirname(path), { recursive: true });
  }
  const world = new World(map);
  new Survey(map).mistakes();
  const spawn = world.spawnSpot(random);
  const routes = [...world.places.values()].map((place) => world.route(spawn, place));
  const excerpt = excerptFor(world.terrain, new Tracts(world.name, world.terrain).at(spawn));
  const served = {
    spawn,
    routes,
    excerpt,
    places: [...world.places.values()],
    portals: world.portals,
    scenery: world.scenery,
    region: world.sceneryRegion(0, 0),
  };
  for (const [part, value] of Object.entries(served)) assert.ok(numbersIn(value).every(Number.isFinite), part);
  return "accepted";
}
