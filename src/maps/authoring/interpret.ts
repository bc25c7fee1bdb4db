import { markFixtures } from "../../world/blueprint.ts";
import { forEachCell } from "../../world/geometry.ts";
import type { Portal } from "../../world/portal.ts";
import type { Door } from "../../world/things.ts";
import { type Draft, draftOf, finishDraft } from "../draft.ts";
import { Allowance, LIMITS } from "../limits.ts";
import { countBlocked } from "../obstacle.ts";
import { coverCost } from "../shapes.ts";
import type { TiledMap } from "../tiled/tiled-map.ts";
import type { MapObject, WorldParts } from "../world.ts";
import { Fields, isOfClass } from "./fields.ts";
import { addEntrance, addStairs } from "./flights.ts";
import { readImages } from "./images.ts";
import { LevelReader } from "./levels.ts";
import type { MapOptions } from "./marks.ts";
import { addPlaces, findSpawn } from "./places.ts";
import { readPortal } from "./portals.ts";
import { readArtwork } from "./scenery.ts";
import { readThing, THING_CLASSES } from "./things.ts";

export interface MapContents extends WorldParts {
  /** The cells that the map's collision marks block, on all of its drawn levels. */
  readonly blocked: number;
  readonly layerNames: readonly string[];
}

/** Reads a world out of a Tiled map by the conventions in docs/maps.md. */
export async function interpretMap(map: TiledMap, options: MapOptions): Promise<MapContents> {
  const warnings: string[] = [];
  checkTilesets(map);
  const levelReader = new LevelReader(map, options, warnings);
  const drawn = levelReader.read();
  const draft = draftOf(...drawn.map(({ level }) => level));
  const blocked = draft.levels.reduce((sum, level) => sum + countBlocked(level), 0);
  if (blocked === 0) {
    warnings.push(
      'The map has no collision marks, so nothing is a wall. Name a layer "collision", or pass --blocked-layer.',
    );
  }

  const surfaces = new Map(drawn.flatMap(({ layers }, surface) => layers.map((layer) => [layer, surface])));
  const allObjects = map.layers.flatMap((layer) =>
    layer.objects.map(({ isDecoration, fault, ...object }) => ({
      ...object,
      layer: layer.name,
      surface: surfaces.get(layer) ?? -1,
    })),
  );
  const objects = allObjects.filter((object) => object.surface >= 0);

  addFlights(draft, objects, map.file, levelReader, warnings);
  // Things are checked against the cells that stairs take up, and doors then mark cells of their own.
  markFixtures(draft);
  addThings(draft, objects, warnings);
  addPlaces(draft, objects, warnings);
  const parts = finishDraft(draft, markFixtures);
  const spawn = findSpawn(draft, objects, warnings);

  const portals = readPortals(draft, objects, map.file, warnings);

  const generated = new Map([...draft.levels.entries()].slice(drawn.length));
  const images = await readImages(map, options.imageRoot, warnings);
  const artwork = readArtwork(map, images, surfaces, generated, warnings);
  const { properties, layers } = map;
  const layerNames = layers.map((layer) => layer.name);
  return { ...parts, spawn, portals, objects: allObjects, properties, warnings, artwork, blocked, layerNames };
}

/** A map can list one large tileset any number of times, and each is published. */
function checkTilesets({ file, tilesets }: TiledMap): void {
  const allowance = new Allowance(LIMITS.details, "tiles and frames in its tilesets");
  for (const { tiles } of tilesets.all) {
    for (const { animation } of tiles) allowance.spend({ file }, 1 + (animation?.length ?? 0));
  }
}

function addFlights(
  draft: Draft,
  objects: readonly MapObject[],
  file: string,
  levelReader: LevelReader,
  warnings: string[],
): void {
  const names = new Set<string>();
  const allowance = new Allowance(LIMITS.flights, "flights of stairs");
  for (const object of objects.filter((candidate) => isOfClass(candidate, "stairs", "ramp", "dungeon"))) {
    const fields = Fields.ofObject(object, warnings);
    const [levelCount, flightCount] = [draft.levels.length, draft.flights.length];
    const add = isOfClass(object, "dungeon") ? addEntrance : addStairs;
    add(draft, object, fields.claimName(names, spareName(object)), fields);

    const source = { file, layer: object.layer };
    allowance.spend(source, draft.flights.length - flightCount);
    for (const level of draft.levels.slice(levelCount)) levelReader.admit(source, level);
  }
}

function addThings(draft: Draft, objects: readonly MapObject[], warnings: string[]): void {
  const ids = new Set(draft.things.map((thing) => thing.id));
  const doorways = new Set<string>();
  for (const object of objects.filter((candidate) => isOfClass(candidate, ...THING_CLASSES))) {
    const fields = Fields.ofObject(object, warnings);
    const thing = readThing(draft.levels[object.surface], object, fields.claimName(ids, spareName(object)), fields);
    if (thing?.kind === "door" && !claimDoorway(doorways, thing)) fields.warn("overlaps another door; it is left out.");
    else if (thing) draft.things.push(thing);
  }
}

function readPortals({ levels }: Draft, objects: readonly MapObject[], file: string, warnings: string[]): Portal[] {
  const allowance = new Allowance(LIMITS.worldCells, "cells under its portals");
  const names = new Set<string>();
  return objects
    .filter((object) => isOfClass(object, "portal"))
    .flatMap((object) => {
      const fields = Fields.ofObject(object, warnings);
      allowance.spend({ file, layer: object.layer }, coverCost(object.shape, levels[object.surface]));
      return readPortal(levels[object.surface], object, fields.claimName(names, spareName(object)), fields) ?? [];
    });
}

/** A cell has one bit for a closed door, so two doors cannot share it. */
function claimDoorway(taken: Set<string>, { surface, area }: Door): boolean {
  const cells: string[] = [];
  forEachCell(area, (x, z) => cells.push(`${surface} ${x},${z}`));
  if (cells.some((cell) => taken.has(cell))) return false;
  for (const cell of cells) taken.add(cell);
  return true;
}

const spareName = (object: MapObject): string => `${object.class.trim().toLowerCase()}-${object.id}`;
