import { readFile } from "node:fs/promises";
import type { Brush } from "./brush.ts";
import type { DrawnObject, TilesetLink } from "./layers.ts";

/** Something built of tiles and objects, with its north-west cell at the origin. */
export interface Prefab {
  readonly width: number;
  readonly depth: number;
  /** Row by row, and like `objects` by the layer's name. */
  readonly tiles: Readonly<Record<string, readonly number[]>>;
  readonly objects: Readonly<Record<string, readonly DrawnObject[]>>;
}

/** Which tiles of the demo's tilesets picture what, as global ids. scripts/demo writes it along with them. */
export interface Kit {
  readonly tilesets: readonly TilesetLink[];
  readonly lawn: readonly number[];
  readonly brushes: Readonly<Record<string, Brush>>;
  /** A decimetre apart, from 0. */
  readonly heights: readonly number[];
  readonly solid: number;
  readonly planks: number;
  /** Three cells wide. */
  readonly trees: Readonly<Record<"broadleaf" | "autumn" | "conifer", readonly number[]>>;
  /** One cell wide. */
  readonly bushes: readonly number[];
  /** By colour. */
  readonly flowers: readonly (readonly number[])[];
  readonly undergrowth: readonly number[];
  readonly reeds: readonly number[];
  readonly cottages: readonly Prefab[];
  readonly well: Prefab;
  readonly tomb: Prefab;
}

export const KIT_FOLDER = new URL("../../../maps/demo/", import.meta.url);

export const readKit = async (): Promise<Kit> => JSON.parse(await readFile(new URL("kit.json", KIT_FOLDER), "utf8"));
