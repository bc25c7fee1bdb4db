import type { Point } from "../world/geometry.ts";
import { quote } from "./map-error.ts";

/** Words a mistake so that its author can find it in Tiled. */
export function warningAt(layer: string, point: Point | undefined, mistake: string): string {
  const cell = point ? `, cell ${Math.floor(point.x)},${Math.floor(point.z)}` : "";
  return `Layer ${quote(layer)}${cell}: ${mistake}`;
}
