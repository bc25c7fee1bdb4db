import { forEachCell, type Rect } from "../../world/geometry.ts";
import { hash, pick } from "./chance.ts";
import type { TileLayer } from "./layers.ts";

export type Field = (x: number, z: number) => number;
export type CornerTest = (x: number, z: number) => boolean;

/** A cover's variants for each set of covered corners: 1 north-west, 2 north-east, 4 south-west, 8 south-east. */
export type Brush = readonly (readonly number[])[];

/** Too long a pattern to notice, and it compresses many times better than none. */
export const anyVariant: Field = (x, z) => VARIANT_PATTERN[(z & 15) * 32 + (x & 31)];
const VARIANT_PATTERN = Array.from({ length: 16 * 32 }, (_, index) => hash(index, 0, 1));

/** Covers the cell corners that pass the test. `variantAt` gives from 0 up to 1. */
export function paint(layer: TileLayer, area: Rect, brush: Brush, isCovered: CornerTest, variantAt = anyVariant): void {
  const side = (x: number, z: number): number => Number(isCovered(x, z)) | (Number(isCovered(x, z + 1)) << 2);
  let east = 0;
  forEachCell(area, (x, z) => {
    const west = x === area.x ? side(x, z) : east;
    east = side(x + 1, z);
    const corners = west | (east << 1);
    if (corners) layer.set(x, z, pick(brush[corners], variantAt(x, z)));
  });
}
