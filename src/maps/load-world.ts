import { readMovingAi } from "./moving-ai.ts";
import { World } from "./world.ts";
export interface MapOptions {
  readonly blockedLayer?: string | readonly string[];
}
export async function loadWorld(path: string, _options: MapOptions = {}): Promise<World> {
  const world = new World({ blueprint: { levels: [await readMovingAi(path)], flights: [], things: [] } });
  world.navigator.prepare();
  return world;
}
