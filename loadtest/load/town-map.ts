import { writeFile } from "node:fs/promises";
import { seededRandom } from "../../src/world/random.ts";

const BLOCK_M = 24;
const SQUARE_M = 32;

/** Writes a Moving AI grid of houses between streets, a quarter of it built on, with a square in the middle. */
export async function writeTownMap(file: string, side: number): Promise<void> {
  const random = seededRandom(side);
  const below = (count: number): number => Math.floor(random() * count);
  const rows = Array.from({ length: side }, () => new Array<string>(side).fill("."));
  for (let top = 0; top + BLOCK_M <= side; top += BLOCK_M) {
    for (let left = 0; left + BLOCK_M <= side; left += BLOCK_M) {
      const [width, depth] = [6 + below(14), 6 + below(14)];
      const [x, z] = [left + 2 + below(BLOCK_M - 3 - width), top + 2 + below(BLOCK_M - 3 - depth)];
      const fromMiddle = Math.max(Math.abs(x + width / 2 - side / 2), Math.abs(z + depth / 2 - side / 2));
      if (fromMiddle > SQUARE_M + 10) for (const row of rows.slice(z, z + depth)) row.fill("@", x, x + width);
    }
  }
  await writeFile(
    file,
    `type octile\nheight ${side}\nwidth ${side}\nmap\n${rows.map((row) => row.join("")).join("\n")}\n`,
  );
}
