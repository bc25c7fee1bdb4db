import { pickSpawn } from "../maps/spawn.ts";
import type { GameMap } from "../rooms/atlas.ts";
import { contains } from "../world/geometry.ts";
import type { Spot } from "../world/surface.ts";
import type { Settings } from "./options.ts";

/** Gives a way to find where a character starts on a map. */
export function spawner({ worlds: [home], spawn, loadTest }: Settings): (map: GameMap) => Spot {
  const ground = home.terrain.surfaces[0];
  if (spawn && !contains(ground, spawn)) {
    const extent = `x ${ground.x} to ${ground.x + ground.width}, z ${ground.z} to ${ground.z + ground.depth}`;
    throw new RangeError(`The spawn ${spawn.x},${spawn.z} is outside the map, which spans ${extent}.`);
  }
  return ({ world }) => {
    if (spawn && world === home)
      return pickSpawn(world.terrain, world.navigator, { ...spawn, surface: 0 }, Math.random);
    return (
      (loadTest ? world.navigator.largestArea()?.randomSpot(Math.random) : undefined) ?? world.spawnSpot(Math.random)
    );
  };
}
