import { type Player, REGION_SIZE, type SceneryRegion, type SceneryTileset } from "footfall/client";
import Phaser from "phaser";

/** Pixels on screen to a metre, which is one tile. */
export const METRE = 48;

/** Draws the tile layers of the ground, all at once. A large world would load only the regions near the player. */
export async function drawMap(scene: Phaser.Scene, me: Player): Promise<void> {
  const [{ tileWidth, tileHeight, tilesets, layers }, regions] = await Promise.all([me.map.scenery(), regionsOf(me)]);
  const sheets = tilesets.filter(({ image }) => image !== undefined);
  const urlOf = ({ image = 0 }: SceneryTileset) => me.map.imageUrl(image);
  for (const sheet of sheets) scene.load.image(urlOf(sheet), urlOf(sheet));
  await new Promise((resolve) => scene.load.once("complete", resolve).start());

  const map = scene.make.tilemap({ tileWidth, tileHeight });
  for (const sheet of sheets) {
    const { tileWidth, tileHeight, margin, spacing, firstGid } = sheet;
    map.addTilesetImage(`${firstGid}`, urlOf(sheet), tileWidth, tileHeight, margin, spacing, firstGid);
  }
  for (const { layer, x, z, width, depth, gids } of regions.flatMap(({ patches }) => patches)) {
    const { surface, role, opacity } = layers[layer];
    if (surface !== 0 || role === "roof") continue;
    const drawn = map.createBlankLayer(`${layer} ${x} ${z}`, map.tilesets, x * METRE, z * METRE, width, depth);
    // Characters are at depth 0.
    drawn?.setDepth(role === "above" ? 1 + layer : layer - layers.length);
    drawn?.setScale(METRE / tileWidth, METRE / tileHeight).setAlpha(opacity);
    gids.forEach((bits, index) => {
      const { gid, flipped, rotation } = Phaser.Tilemaps.Parsers.Tiled.ParseGID(bits);
      if (!map.tilesets.some((tileset) => tileset.containsTileIndex(gid))) return;
      const tile = drawn?.putTileAt(gid, index % width, Math.floor(index / width));
      if (tile) tile.setFlipX(flipped).rotation = rotation;
    });
  }
}

function regionsOf({ map, room: { bounds } }: Player): Promise<SceneryRegion[]> {
  const regions = [];
  for (let z = Math.floor(bounds.z / REGION_SIZE); z * REGION_SIZE < bounds.z + bounds.depth; z++) {
    for (let x = Math.floor(bounds.x / REGION_SIZE); x * REGION_SIZE < bounds.x + bounds.width; x++) {
      regions.push(map.region(x, z));
    }
  }
  return Promise.all(regions);
}
