import type { Kit, Prefab } from "../../../src/maps/generate/kit.ts";
import { ObjectLayer, TileLayer } from "../../../src/maps/generate/layers.ts";
import { FACADE_ROWS, facade, ROOFING, roof, WALLING } from "../art/buildings.ts";
import { flagstones } from "../art/interior.ts";
import { planks, TIMBER } from "../art/materials.ts";
import { type Art, Picture } from "../art/picture.ts";
import { well } from "../art/props.ts";
import { furnish } from "./inn.ts";
import type { Palette } from "./landscape.ts";
import { addChimney, castShadow } from "./lots.ts";
import { rect, Site } from "./site.ts";
import { raiseTomb } from "./village.ts";
import { CLUTTER, FLOWERS, REEDS, TREES, UNDERGROWTH } from "./wilds.ts";

/** In the letters of the inn's plans. */
const COTTAGE = ["#W#S#W#", "#B..cb#", "#..>T.#", "#p....#", "###d###"];

/** Lists the tiles that `footfall generate` draws with, and adds to the demo's tilesets those that they lack. */
export function assembleKit({ tilesets, solidGid }: Site, palette: Palette): Kit {
  const flat = (art: Art): number => tilesets.buildings.gid(art);
  const tall = (art: Art): number => tilesets.largeProps.gid(art);
  const prefab = (width: number, depth: number, build: (lot: Site) => void): Prefab => {
    const lot = new Site(rect(0, 0, width, depth), tilesets);
    build(lot);
    const layers = lot.usedLayers();
    const tiles = layers.filter((layer) => layer instanceof TileLayer).map(({ name, gids }) => [name, [...gids]]);
    const objects = layers.filter((layer) => layer instanceof ObjectLayer).map((layer) => [layer.name, layer.objects]);
    return { width, depth, tiles: Object.fromEntries(tiles), objects: Object.fromEntries(objects) };
  };
  const styles = [
    ["thatch", "plaster"],
    ["tile", "stone"],
    ["slate", "plaster"],
  ] as const;
  return {
    tilesets: Object.values(tilesets).map(({ name, firstGid }) => ({ name, firstGid })),
    ...palette,
    brushes: tilesets.terrain.brushes,
    solid: solidGid,
    planks: flat(new Picture().fill(planks(TIMBER))),
    trees: { broadleaf: TREES.broadleaf.map(tall), autumn: TREES.autumn.map(tall), conifer: TREES.conifer.map(tall) },
    bushes: CLUTTER.map((art) => tilesets.smallProps.gid(art)),
    flowers: FLOWERS.map((colour) => colour.map(flat)),
    undergrowth: UNDERGROWTH.map(flat),
    reeds: REEDS.map(flat),
    cottages: styles.map(([roofing, walling]) => prefab(8, 10, (lot) => buildCottage(lot, roofing, walling))),
    well: prefab(4, 4, (lot) => lot.put(well, 1, 1, 2, 2)),
    tomb: prefab(6, 10, (lot) => lot.ground.things.mark("dungeon", "crypt", raiseTomb(lot, 0, 0), { down: "north" })),
  };
}

function buildCottage(lot: Site, roofing: keyof typeof ROOFING, walling: keyof typeof WALLING): void {
  const { details, walls, collision, things } = lot.ground;
  // The rows above are for the smoke.
  const room = rect(0, 2, COTTAGE[0].length, COTTAGE.length);
  const doorway = rect(3, room.z + room.depth, 1, FACADE_ROWS);
  furnish(lot, room, "", [{ plan: COTTAGE, floor: details, furniture: walls, collision, things }]);

  const cover = roof(room.width, room.depth, ROOFING[roofing]);
  addChimney(lot, cover, room);
  lot.stamp(lot.sky.roofs, cover, room.x, room.z);
  for (const x of [0, doorway.x + 1]) lot.block(lot.stamp(walls, facade(".f.", WALLING[walling]), x, doorway.z));
  for (const z of [doorway.z, doorway.z + 1]) lot.stamp(details, flagstones, doorway.x, z);
  castShadow(lot, { ...room, depth: room.depth + FACADE_ROWS });
  things.mark("door", "door", { ...doorway, depth: 1 });
  things.mark("indoor", "", room);
}
