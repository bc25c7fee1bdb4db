import { Cell, cellAt, type Surface } from "footfall/client";
import type { Brush } from "./canvas.ts";

/** Two shades of each, laid as a chequerboard so that movement shows on open ground. */
const FLOORS = {
  grass: ["#8fb573", "#8ab06f"],
  water: ["#4f8fc0", "#4b8abb"],
  steep: ["#8a7d66", "#857862"],
  boards: ["#c9a574", "#c3a070"],
  crypt: ["#7a7684", "#74707e"],
} as const;
const WALL = { top: "#454b5e", rim: "#69718a", face: "#2c303f", shadow: "#0003" } as const;

function floorOf(level: Surface, cell: number): readonly string[] {
  if (cell & Cell.Water) return FLOORS.water;
  if (cell & Cell.Steep) return FLOORS.steep;
  if (level.floor < 0) return FLOORS.crypt;
  return cell & Cell.Indoor || level.id !== 0 ? FLOORS.boards : FLOORS.grass;
}

export const plainColorOf = (level: Surface, cell: number): string =>
  cell & Cell.Solid ? WALL.top : floorOf(level, cell)[0];

/** Paints a cell from its collision bits alone. The brush works in metres. */
export function paintPlainCell(brush: Brush, level: Surface, x: number, z: number): void {
  const isWall = (east: number, south: number): boolean => (cellAt(level, x + east, z + south) & Cell.Solid) !== 0;
  const fill = (color: string, left: number, top: number, width: number, depth: number): void => {
    brush.fillStyle = color;
    brush.fillRect(x + left, z + top, width, depth);
  };
  if (!isWall(0, 0)) {
    fill(floorOf(level, cellAt(level, x, z))[(x + z) & 1], 0, 0, 1, 1);
    if (isWall(0, -1)) fill(WALL.shadow, 0, 0, 1, 3 / 16);
    return;
  }
  fill(WALL.top, 0, 0, 1, 1);
  if (!isWall(0, -1)) fill(WALL.rim, 0, 0, 1, 1 / 16);
  if (!isWall(-1, 0)) fill(WALL.rim, 0, 0, 1 / 16, 1);
  if (!isWall(1, 0)) fill(WALL.face, 15 / 16, 0, 1 / 16, 1);
  if (!isWall(0, 1)) fill(WALL.face, 0, 10 / 16, 1, 6 / 16);
}
