import { PNG } from "pngjs";
import { Cell, cellAt } from "../world/cells.ts";
import { centreOf, clamp, forEachCell, grow, lerp, overlap, type Point, type Rect, union } from "../world/geometry.ts";
import { levelHeight } from "../world/heights.ts";
import { pastMiddle, runLength } from "../world/stairs.ts";
import type { Stairs, Surface } from "../world/surface.ts";
import type { Thing } from "../world/things.ts";
import type { Survey } from "./survey.ts";
import type { World } from "./world.ts";

/** The key to a floor plan, as `0xrrggbb`. docs/maps.md and `footfall check --help` describe it. */
export const PLAN_COLOURS = {
  void: 0x14161c,
  wall: 0x454a57,
  water: 0x4f8fd6,
  steep: 0x8a6240,
  outdoors: 0xa9d18e,
  indoors: 0xefe3c2,
  cutOff: 0xe8a9b4,
  stairsFoot: 0xb85c00,
  stairsTop: 0xffe066,
  openDoor: 0x1fa84f,
  closedDoor: 0xd92b2b,
  seat: 0x8e44ad,
  mount: 0x00a5a5,
  place: 0x1747e0,
  spawn: 0xffffff,
} as const;

const TARGET_PIXELS = 1600;
const MAX_PIXELS_PER_CELL = 20;
/** How much a slope facing north-west is lightened, per metre of rise over a cell. */
const SHADING = 0.3;
const FILTER_UP = 2;

/** Draws one level as the server understands it, as a PNG. The picture has a margin of one cell. */
export function drawFloorPlan(world: World, survey: Survey, level: Surface): Buffer {
  const canvas = new Canvas(grow(level.flights.reduce<Rect>(union, level), 1));
  forEachCell(canvas.area, (x, z) => canvas.fill({ x, z, width: 1, depth: 1 }, cellColour(survey, level, x, z)));
  for (const { stairs } of level.flights) if (stairs) drawStairs(canvas, stairs);
  for (const thing of world.terrain.things.values()) if (thing.surface === level.id) drawThing(canvas, thing);

  const surfaces = new Set([level, ...level.flights].map(({ id }) => id));
  for (const place of world.places.values()) if (surfaces.has(place.surface)) canvas.dot(place, PLAN_COLOURS.place);
  const spawn = world.spawn ?? survey.start;
  if (surfaces.has(spawn.surface)) canvas.dot(spawn, PLAN_COLOURS.spawn);
  // Left to itself, the encoder tries five filters on every row, which takes longer than the drawing.
  return PNG.sync.write(canvas.png, { filterType: FILTER_UP });
}

function cellColour(survey: Survey, level: Surface, x: number, z: number): number {
  const cell = cellAt(level, x, z);
  if (cell & Cell.Void) return PLAN_COLOURS.void;
  if (cell & Cell.Solid) return PLAN_COLOURS.wall;
  if (cell & Cell.Water) return PLAN_COLOURS.water;
  if (cell & Cell.Steep) return PLAN_COLOURS.steep;
  if (!survey.reachesOnFoot({ x, z, surface: level.id })) return PLAN_COLOURS.cutOff;
  if (cell & Cell.Indoor) return PLAN_COLOURS.indoors;
  const rise = levelHeight(level, x + 1, z + 1) - levelHeight(level, x, z);
  return mix(PLAN_COLOURS.outdoors, rise > 0 ? 0xffffff : 0, Math.min(Math.abs(rise) * SHADING, 0.5));
}

function drawStairs(canvas: Canvas, stairs: Stairs): void {
  forEachCell(stairs.run, (x, z) => {
    const cell = { x, z, width: 1, depth: 1 };
    const climbed = pastMiddle(stairs, centreOf(cell)) / runLength(stairs) + 0.5;
    canvas.fill(cell, mix(PLAN_COLOURS.stairsFoot, PLAN_COLOURS.stairsTop, climbed));
  });
}

function drawThing(canvas: Canvas, thing: Thing): void {
  if (thing.kind === "door") canvas.fill(thing.area, thing.open ? PLAN_COLOURS.openDoor : PLAN_COLOURS.closedDoor);
  else canvas.dot(thing, thing.kind === "mount" ? PLAN_COLOURS.mount : PLAN_COLOURS.seat);
}

function mix(from: number, to: number, fraction: number): number {
  const channel = (shift: number): number =>
    Math.round(lerp((from >> shift) & 0xff, (to >> shift) & 0xff, fraction)) << shift;
  return channel(16) | channel(8) | channel(0);
}

/** A picture that is drawn on in metres. */
class Canvas {
  readonly area: Rect;
  readonly png: PNG;
  private readonly scale: number;

  constructor(area: Rect) {
    this.area = area;
    this.scale = clamp(Math.floor(TARGET_PIXELS / Math.max(area.width, area.depth)), 1, MAX_PIXELS_PER_CELL);
    this.png = new PNG({ width: area.width * this.scale, height: area.depth * this.scale });
  }

  fill(rect: Rect, colour: number): void {
    const { area, scale, png } = this;
    const { x, z, width, depth } = overlap(area, rect);
    const pixels = {
      x: Math.floor((x - area.x) * scale),
      z: Math.floor((z - area.z) * scale),
      width: Math.floor(width * scale),
      depth: Math.floor(depth * scale),
    };
    forEachCell(pixels, (column, row) => png.data.writeUInt32BE(colour * 0x100 + 0xff, (row * png.width + column) * 4));
  }

  /** An outlined square, never too small to see. */
  dot({ x, z }: Point, colour: number): void {
    const square = grow({ x, z, width: 0, depth: 0 }, Math.max(0.3, 2.5 / this.scale));
    this.fill(grow(square, 1 / this.scale), PLAN_COLOURS.void);
    this.fill(square, colour);
  }
}
