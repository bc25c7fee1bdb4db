import type { SceneryLayer } from "../../protocol/scenery.ts";
import { isTrue, propertyOf } from "../properties.ts";
import type { Layer } from "../tiled/tiled-map.ts";

// What a layer's name, class and properties mean. A layer takes all three from the groups around it.

const LEVEL_CLASSES = ["storey", "deck", "dungeon-floor"];
const ABOVE_WORDS = ["above", "over", "overhead", "foreground", "top"];
const COLLISION = /collision|collide/i;
/** Words that, beside "collision", still say nothing of what a layer pictures. */
const FILLER_WORDS = ["layer", "map", "mask", "tile", "tiles", "object", "objects"];

export const isLevelGroup = (layer: Layer): boolean => layer.type === "group" && LEVEL_CLASSES.includes(layer.class);

/** The layer and its groups, innermost first. A level's group is left out: "top floor" says nothing of drawing. */
function lineageOf(layer: Layer): Layer[] {
  return layer.group && !isLevelGroup(layer.group) ? [layer, ...lineageOf(layer.group)] : [layer];
}

function inheritedProperty(layer: Layer | undefined, name: string): unknown {
  return layer && (propertyOf(layer.properties, name) ?? inheritedProperty(layer.group, name));
}

const wordsOf = (name: string): string[] =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .match(/\p{L}+/gu) ?? [];

export const hasClass = (layer: Layer, name: string): boolean => lineageOf(layer).some((one) => one.class === name);

export const isNamed = (layer: Pick<Layer, "name">, name: string): boolean =>
  layer.name.trim().toLowerCase() === name.trim().toLowerCase();

export const isWalkable = (layer: Layer): boolean => isTrue(inheritedProperty(layer, "walkable"));

export function isBlocking(layer: Layer, blockedLayers: readonly string[]): boolean {
  const isMarked = (one: Layer): boolean =>
    COLLISION.test(one.name) || blockedLayers.some((name) => isNamed(one, name));
  return (
    lineageOf(layer).some(isMarked) || ["solid", "collides"].some((name) => isTrue(inheritedProperty(layer, name)))
  );
}

export function roleOf(layer: Layer): SceneryLayer["role"] {
  if (hasClass(layer, "roof")) return "roof";
  if (hasClass(layer, "sorted")) return "sorted";
  const words = lineageOf(layer).flatMap(({ name }) => wordsOf(name));
  if (words.some((word) => ABOVE_WORDS.includes(word))) return "above";
  return layer.type === "objectgroup" || words.includes("fringe") ? "sorted" : "below";
}

/** "Collisions" holds markers, while "house-collisions" holds a house. */
export function isDrawn(layer: Layer): boolean {
  const words = wordsOf(layer.name).filter((word) => !FILLER_WORDS.includes(word));
  const isMarkers = words.length > 0 && words.every((word) => COLLISION.test(word));
  return layer.visible && layer.opacity > 0 && !isMarkers && !hasClass(layer, "height");
}
