import { pickSpawn } from "../maps/spawn.ts";
import { contains } from "../world/geometry.ts";
import type { Spot } from "../world/surface.ts";
import type { Settings } from "./options.ts";

/** Gives a way to find where each new character starts. */
export function spawner({ world, spawn, loadTest }: Settings): () => Spot {
  const { terrain, navigator } = world;
  const ground = terrain.surfaces[0];
  if (spawn && !contains(ground, spawn)) {
    const extent = `x ${ground.x} to ${ground.x + ground.width}, z ${ground.z} to ${ground.z + ground.depth}`;
    throw new RangeError(`The spawn ${spawn.x},${spawn.z} is outside the map, which spans ${extent}.`);
  }
  if (spawn) return () => pickSpawn(terrain, navigator, { ...spawn, surface: 0 }, Math.random);
  return () =>
    (loadTest ? navigator.largestArea()?.randomSpot(Math.random) : undefined) ?? world.spawnSpot(Math.random);
}
