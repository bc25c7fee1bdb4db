import { quote } from "../maps/map-error.ts";
import type { Survey } from "../maps/survey.ts";
import type { World } from "../maps/world.ts";
import type { Portal } from "../world/portal.ts";
import type { Position } from "../world/surface.ts";

/** What `footfall check --json` prints. */
export interface CheckReport {
  readonly map: string;
  readonly name: string;
  /** The ground's size in cells, and its north-west cell, which only an infinite map has away from 0,0. */
  readonly width: number;
  readonly height: number;
  readonly origin: { readonly x: number; readonly z: number };
  /** The cells that collision marks block. */
  readonly blocked: number;
  readonly levels: { readonly name: string; readonly floor: number; readonly dungeon?: string }[];
  readonly flights: string[];
  /** Ids by kind. */
  readonly things: Partial<Record<string, string[]>>;
  readonly places: Record<string, Position>;
  readonly portals: readonly Portal[];
  /** The middle of the spawn; null when characters start anywhere in the largest connected area. */
  readonly spawn: Position | null;
  readonly warnings: string[];
  readonly pictures: string[];
}

/** Longer lists are cut short, except in JSON. */
const LISTED_NAMES = 12;

export function reportOn(world: World, survey: Survey, blocked: number): Omit<CheckReport, "map" | "pictures"> {
  const { terrain } = world;
  const { levels, flights, things } = terrain.blueprint;
  const [{ x, z, width, depth }] = levels;
  const byKind = Map.groupBy(things, (thing) => thing.kind);
  return {
    name: world.name,
    width,
    height: depth,
    origin: { x, z },
    blocked,
    levels: levels.map(({ name, floor, dungeon }) => ({ name, floor, dungeon })),
    flights: flights.map((flight) => flight.name),
    things: Object.fromEntries(byKind.entries().map(([kind, ofKind]) => [kind, ofKind.map((thing) => thing.id)])),
    places: Object.fromEntries(world.places.values().map((place) => [place.name, terrain.locate(place)])),
    portals: world.portals,
    spawn: world.spawn ? terrain.locate(world.spawn) : null,
    warnings: [...world.warnings, ...survey.mistakes()],
  };
}

export function formatReport(report: CheckReport): string {
  const { map, width, height, origin, blocked, spawn, warnings } = report;
  const from = origin.x === 0 && origin.z === 0 ? "" : ` from ${origin.x},${origin.z}`;
  const row = (label: string, text: string): string => `  ${label.padEnd(8)}${text}`;
  const list = (label: string, names: string[] = []): string[] => {
    const more = names.length > LISTED_NAMES ? ` and ${names.length - LISTED_NAMES} more` : "";
    return names.length === 0 ? [] : [row(label, names.slice(0, LISTED_NAMES).map(quote).join(", ") + more)];
  };
  const start = spawn && `cell ${Math.floor(spawn.x)},${Math.floor(spawn.z)} on floor ${spawn.floor}`;
  const count = warnings.length === 1 ? "1 warning" : `${warnings.length || "no"} warnings`;
  return [
    `${map}: ${width} × ${height} cells${from}, ${blocked} blocked`,
    ...list(
      "levels",
      report.levels.map((level) => level.name),
    ),
    ...list("flights", report.flights),
    ...Object.entries(report.things).flatMap(([kind, ids]) => list(`${kind}s`, ids)),
    ...list("places", Object.keys(report.places)),
    ...list(
      "portals",
      report.portals.map((portal) => portal.name),
    ),
    row("spawn", start ?? "anywhere in the largest connected area"),
    ...report.pictures.map((file) => row("wrote", file)),
    "",
    ...warnings.map((warning) => `warning: ${warning}`),
    `The map can be served, with ${count}.`,
  ].join("\n");
}
