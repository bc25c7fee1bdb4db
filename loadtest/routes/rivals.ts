import createPlanner from "l1-path-finder";
import ndarray from "ndarray";
import { init, NavMeshQuery } from "recast-navigation";
import { generateTiledNavMesh } from "recast-navigation/generators";
import { isFree, MEDIA } from "../../src/world/cells.ts";
import { forEachCell, type Point } from "../../src/world/geometry.ts";
import type { Level } from "../../src/world/surface.ts";
import type { Trip } from "./course.ts";

/** A route finder that is ready for one map. */
export interface Runner {
  /** What is timed: only the finder's own call. */
  find(trip: Trip): unknown;
  points(trip: Trip): readonly Point[];
  dispose?(): void;
}

await init();

export const RIVALS: Record<string, (ground: Level) => Runner> = { "l1-path-finder": l1, "recast-navigation": recast };

/** Its 4-way paths are not smoothed. */
function l1(ground: Level): Runner {
  const blocked = ndarray(new Uint8Array(ground.width * ground.depth), [ground.width, ground.depth]);
  forEachCell(ground, (x, z) => blocked.set(x, z, Number(!isFree(ground, MEDIA.land, x, z))));
  const planner = createPlanner(blocked);
  const find = ({ from, to }: Trip): number[] => {
    const path: number[] = [];
    planner.search(Math.floor(from.x), Math.floor(from.z), Math.floor(to.x), Math.floor(to.z), path);
    return path;
  };
  const points = (trip: Trip): Point[] =>
    find(trip).flatMap((x, index, path) => (index % 2 === 0 ? { x: x + 0.5, z: path[index + 1] + 0.5 } : []));
  return { find, points };
}

/**
 * Recast drops the voxel at each edge of the floor, which gives its walker a radius of 0.25 m; coarser voxels would
 * shut doorways. The mesh is in tiles, since a single one cannot hold the corners of a cluttered map.
 */
function recast(ground: Level): Runner {
  const { positions, indices } = floorOf(ground);
  const settings = { cs: 0.25, tileSize: 256, walkableRadius: 0, minRegionArea: 0, maxEdgeLen: 0 };
  const built = generateTiledNavMesh(positions, indices, {
    ...settings,
    bounds: [
      [0, -1, 0],
      [ground.width, 1, ground.depth],
    ],
  });
  if (!built.success) throw new Error(`Recast could not build a mesh: ${built.error}`);
  // Its default limits cut long routes short, and higher ones slow short routes down.
  const near = { query: new NavMeshQuery(built.navMesh), limits: {} };
  const far = {
    query: new NavMeshQuery(built.navMesh, { maxNodes: 65_535 }),
    limits: { maxPathPolys: 4096, maxStraightPathPoints: 2048 },
  };
  const find = ({ from, to, length }: Trip): Point[] => {
    const { query, limits } = length < 100 ? near : far;
    return query.computePath({ x: from.x, y: 0, z: from.z }, { x: to.x, y: 0, z: to.z }, limits).path;
  };
  const dispose = (): void => {
    for (const part of [near.query, far.query, built.navMesh]) part.destroy();
  };
  return { find, points: find, dispose };
}

/** Two triangles for each run of free cells in a row. */
function floorOf(ground: Level): { positions: number[]; indices: number[] } {
  const positions: number[] = [];
  const indices: number[] = [];
  // Recast gives a triangle to every voxel that it touches, so each keeps off its neighbours' edges.
  const inset = 0.01;
  let west = 0;
  forEachCell(ground, (x, z) => {
    if (!isFree(ground, MEDIA.land, x, z)) return;
    if (!isFree(ground, MEDIA.land, x - 1, z)) west = x + inset;
    if (isFree(ground, MEDIA.land, x + 1, z)) return;
    const [east, north, south] = [x + 1 - inset, z + inset, z + 1 - inset];
    indices.push(...[0, 1, 2, 0, 2, 3].map((corner) => positions.length / 3 + corner));
    positions.push(west, 0, north, west, 0, south, east, 0, south, east, 0, north);
  });
  return { positions, indices };
}
