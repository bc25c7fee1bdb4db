import type { Rect } from "../../world/geometry.ts";
import { ObjectLayer, TileLayer } from "./layers.ts";

type TileLayerKey =
  | "grass"
  | "soil"
  | "roads"
  | "rock"
  | "water"
  | "details"
  | "shadows"
  | "boardwalks"
  | "walls"
  | "collision"
  | "height";

export type GroundLayers = Record<TileLayerKey, TileLayer> & Record<"props" | "things", ObjectLayer>;
export type SkyLayers = Record<"roofs" | "above", TileLayer>;

export const collisionLayer = (bounds: Rect): TileLayer => new TileLayer("collision", bounds, { visible: false });

/** The ground's layers in the demo and in generated worlds, bottom first. */
export const groundLayers = (bounds: Rect): GroundLayers => ({
  grass: new TileLayer("grass", bounds),
  soil: new TileLayer("sand and fields", bounds),
  roads: new TileLayer("roads", bounds),
  rock: new TileLayer("cobbles and cliffs", bounds),
  water: new TileLayer("water", bounds),
  details: new TileLayer("flowers and floors", bounds),
  shadows: new TileLayer("shadows", bounds),
  boardwalks: new TileLayer("boardwalks", bounds, { properties: { walkable: true } }),
  walls: new TileLayer("walls and furniture", bounds),
  props: new ObjectLayer("trees and props"),
  things: new ObjectLayer("places and things"),
  collision: collisionLayer(bounds),
  height: new TileLayer("height", bounds, { class: "height", visible: false }),
});

/** These go over every level. */
export const skyLayers = (bounds: Rect): SkyLayers => ({
  roofs: new TileLayer("roofs", bounds, { class: "roof" }),
  above: new TileLayer("above", bounds),
});
