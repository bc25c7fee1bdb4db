import { Cell, cellAt, type Door, type Level, type Point } from "footfall/client";

/** One leaf of a door. Angles are headings from the hinge. */
export interface Leaf {
  readonly hinge: Point;
  readonly lengthM: number;
  readonly closedAngle: number;
  readonly openAngle: number;
}

/** A door spans its longer side, or if square, the gap between its walls. From 2 m it has two leaves. */
export function leavesOf({ area, x, z }: Door, level: Level): Leaf[] {
  const isWall = (column: number): boolean => (cellAt(level, column, area.z) & (Cell.Solid | Cell.Void)) !== 0;
  const runsEast =
    area.width === area.depth ? isWall(area.x - 1) && isWall(area.x + area.width) : area.width > area.depth;
  const span = runsEast ? area.width : area.depth;
  const lengthM = span < 2 ? span : span / 2;
  const quarter = Math.PI / 2;
  const leaves = runsEast
    ? [
        { hinge: { x: area.x, z }, lengthM, closedAngle: 0, openAngle: -quarter },
        { hinge: { x: area.x + span, z }, lengthM, closedAngle: -2 * quarter, openAngle: -quarter },
      ]
    : [
        { hinge: { x, z: area.z }, lengthM, closedAngle: quarter, openAngle: 0 },
        { hinge: { x, z: area.z + span }, lengthM, closedAngle: -quarter, openAngle: 0 },
      ];
  return leaves.slice(0, span < 2 ? 1 : 2);
}
