import { Navigator } from "../navigation/navigator.ts";
import type { Route } from "../navigation/route.ts";
import type { Scenery, SceneryRegion } from "../protocol/scenery.ts";
import type { Blueprint } from "../world/blueprint.ts";
import { MEDIA, type MediumName } from "../world/cells.ts";
import { readClick } from "../world/click.ts";
import { isEmpty, overlap, type Point, type Rect } from "../world/geometry.ts";
import { MAX_RELIEF_M } from "../world/heights.ts";
import type { Portal } from "../world/portal.ts";
import type { Random } from "../world/random.ts";
import type { Position, Spot, Surface } from "../world/surface.ts";
import { Terrain } from "../world/terrain.ts";
import { Artwork } from "./artwork.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { quote } from "./map-error.ts";
import type { Properties } from "./properties.ts";
import type { Shape } from "./shapes.ts";
import { type Marker, pickSpawn } from "./spawn.ts";

/** A named position. It works as either end of a route. */
export interface Place extends Position {
  readonly name: string;
  /** Set when the place was drawn as a rectangle, in metres. */
  readonly area?: Rect;
}

export interface PlaceMarker extends Marker {
  readonly name: string;
}

/** An object as drawn in Tiled, with what it takes from its template and its tile. */
export interface MapObject {
  /** Tiled's number for it. */
  readonly id: number;
  readonly name: string;
  readonly class: string;
  readonly properties: Properties;
  readonly shape: Shape;
  readonly visible: boolean;
  /** Set on a tile object: its tile's global id, with Tiled's flip bits. */
  readonly gid?: number;
  /** The name of its layer. */
  readonly layer: string;
  /** The level that its layer belongs to; -1 if that level was left out for having no tiles. */
  readonly surface: number;
}

export const DEFAULT_NAME = "world";

export interface WorldParts {
  /** By default `world`. */
  readonly name?: string;
  /** As `finishBlueprint` returns it. */
  readonly blueprint: Blueprint;
  readonly places?: readonly PlaceMarker[];
  /** By default the place named `spawn`, else anywhere in the largest connected area. */
  readonly spawn?: Marker;
  readonly portals?: readonly Portal[];
  readonly objects?: readonly MapObject[];
  readonly properties?: Properties;
  readonly warnings?: readonly string[];
  readonly artwork?: Artwork;
}

/** An end of a route: bare XZ, or anything that knows its surface, such as a place. */
export type RouteEnd = Point & { readonly surface?: number };

/** The cell at a point, or the cells that a rectangle touches; on the ground unless `surface` says otherwise. */
export type Cells = (Point | Rect) & { readonly surface?: number };

/** A loaded map: its live terrain, its routes, and everything else that its author put in it. */
export class World {
  /** Its file's name without the extensions. Portals name maps by it. */
  readonly name: string;
  readonly terrain: Terrain;
  readonly navigator: Navigator;
  readonly places = new Map<string, Place>();
  readonly portals: readonly Portal[];
  /** For game code. None of this reaches a client. */
  readonly objects: readonly MapObject[];
  readonly properties: Properties;
  /** The authoring mistakes that were skipped or repaired while loading. */
  readonly warnings: readonly string[];
  readonly scenery: Scenery;
  /** Absolute paths, by image number. */
  readonly images: string[];
  /** Where the map says that characters start, if it does. */
  readonly spawn: Marker | undefined;
  /** What the server publishes for drawing the map. */
  readonly artwork: Artwork;
  private knownFingerprint: string | undefined;

  constructor({ blueprint, places = [], artwork = new Artwork(), ...parts }: WorldParts) {
    this.name = parts.name ?? DEFAULT_NAME;
    this.portals = parts.portals ?? [];
    this.terrain = new Terrain(blueprint);
    this.navigator = new Navigator(this.terrain);
    this.objects = parts.objects ?? [];
    this.properties = parts.properties ?? {};
    this.warnings = parts.warnings ?? [];
    this.artwork = artwork;
    this.scenery = artwork.scenery;
    this.images = artwork.images;
    this.locatePlaces(places);
    this.spawn = parts.spawn ?? this.places.get("spawn");
    this.terrain.on("changed", ({ edit }) => {
      if (edit.kind === "height") this.locatePlaces([...this.places.values()]);
    });
  }

  /** Hex digits that change with the blueprint, the scenery or an image, but not with edits or the machine. */
  get fingerprint(): string {
    this.knownFingerprint ??= fingerprintOf(this.terrain.blueprint, this.artwork);
    return this.knownFingerprint;
  }

  /** Finds a route at once. A bare start is on the ground, and a bare goal is read as a click from there. */
  route(from: RouteEnd, to: RouteEnd, options?: { readonly medium?: MediumName }): Route {
    if (!this.isRouteEnd(from)) return { outcome: "rejected", reason: "invalid-start", points: [] };
    if (!this.isRouteEnd(to)) return { outcome: "rejected", reason: "invalid-goal", points: [] };
    const medium = options?.medium ?? "land";
    const start = { x: from.x, z: from.z, surface: from.surface ?? 0 };
    const goal =
      to.surface === undefined
        ? readClick(this.terrain, MEDIA[medium], start, to)
        : { x: to.x, z: to.z, surface: to.surface };
    return this.navigator.route({ from: start, to: goal, medium });
  }

  /** Puts up or takes down walls. */
  setBlocked(where: Cells, blocked: boolean): void {
    this.terrain.apply({ kind: "solid", ...this.cellsOf(where), solid: blocked });
  }

  /** Levels the cells at an absolute height. The cells around them slope to meet it. */
  setHeight(where: Cells, metres: number): void {
    const { surface, area } = this.cellsOf(where);
    const { baseHeight } = this.terrain.surfaces[surface];
    if (!Number.isFinite(metres) || Math.abs(metres - baseHeight) > MAX_RELIEF_M) {
      throw new RangeError(`A height must be within ${MAX_RELIEF_M} m of its level's ${baseHeight} m; got ${metres}.`);
    }
    this.terrain.apply({ kind: "height", surface, area, height: metres });
  }

  /** Opens, closes, locks or unlocks a door. Gives false, and changes nothing, if it would close on a body. */
  setDoor(id: string, state: { readonly open?: boolean; readonly locked?: boolean }): boolean {
    return this.terrain.setDoor(id, state);
  }

  /** A level or a flight of stairs. The ground is named `ground`. */
  surfaceNamed(name: string): Surface {
    const surface = this.terrain.surfaces.find((candidate) => candidate.name === name);
    if (!surface) throw new RangeError(`The world has no surface named ${quote(name)}.`);
    return surface;
  }

  /** Where a new character starts. A body always fits there. */
  spawnSpot(random: Random): Spot {
    return pickSpawn(this.terrain, this.navigator, this.spawn, random);
  }

  /** The tiles and sprites of one region, by region coordinates. */
  sceneryRegion(x: number, z: number): SceneryRegion {
    return this.artwork.region(x, z);
  }

  private locatePlaces(markers: readonly PlaceMarker[]): void {
    for (const marker of markers) this.places.set(marker.name, { ...marker, ...this.terrain.locate(marker) });
  }

  private isRouteEnd(end: RouteEnd | undefined): boolean {
    if (!end || !Number.isFinite(end.x) || !Number.isFinite(end.z)) return false;
    const { surface = 0 } = end;
    return Number.isInteger(surface) && surface >= 0 && surface < this.terrain.surfaces.length;
  }

  private cellsOf(where: Cells): { surface: number; area: Rect } {
    const { x, z, width = 0, depth = 0, surface = 0 }: Partial<Rect> & RouteEnd = where;
    const level: Surface | undefined = Number.isInteger(surface) ? this.terrain.surfaces[surface] : undefined;
    if (!level) throw new RangeError(`The world has no surface with the id ${quote(surface)}.`);
    if (level.stairs) throw new RangeError(`${quote(level.name)} is a flight of stairs; edit the level at its end.`);
    const described = `x ${x}, z ${z}, width ${width}, depth ${depth}`;
    if (![x, z, width, depth].every(Number.isFinite) || width < 0 || depth < 0) {
      throw new RangeError(`Cells need finite coordinates and no negative size; got ${described}.`);
    }
    const span = (start: number, length: number): number => Math.max(1, Math.ceil(start + length) - Math.floor(start));
    const area = overlap(level, { x: Math.floor(x), z: Math.floor(z), width: span(x, width), depth: span(z, depth) });
    if (isEmpty(area)) throw new RangeError(`The cells at ${described} are outside ${quote(level.name)}.`);
    return { surface, area };
  }
}
