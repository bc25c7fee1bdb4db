// l1-path-finder has no types, and those of recast-navigation do not resolve under Node's rules for modules.

declare module "l1-path-finder" {
  export default function createPlanner(blocked: import("ndarray").NdArray): {
    search(fromX: number, fromZ: number, toX: number, toZ: number, path: number[]): number;
  };
}

declare module "recast-navigation" {
  type Vector = Record<"x" | "y" | "z", number>;
  export function init(): Promise<void>;
  export class NavMeshQuery {
    constructor(navMesh: object, limits?: { maxNodes: number });
    computePath(from: Vector, to: Vector, limits: object): { path: Vector[] };
    destroy(): void;
  }
}

declare module "recast-navigation/generators" {
  export function generateTiledNavMesh(
    positions: number[],
    indices: number[],
    settings: object,
  ): { success: true; navMesh: { destroy(): void } } | { success: false; error: string };
}
