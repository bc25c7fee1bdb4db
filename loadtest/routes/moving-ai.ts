import { glob, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { loadWorld } from "../../src/maps/load-world.ts";
import type { Course, Trip } from "./course.ts";

export async function* movingAiCourses(folder: string): AsyncGenerator<Course> {
  const files: string[] = [];
  for await (const file of glob("*.map", { cwd: folder })) files.push(join(folder, file));
  if (files.length === 0) throw new Error(`There are no Moving AI .map files in ${folder}.`);
  for (const file of files.sort()) {
    const world = await loadWorld(file);
    const [, ...lines] = (await readFile(`${file}.scen`, "utf8")).trim().split("\n");
    const trips = lines
      .map(tripOf)
      .filter(({ from, to }) => world.navigator.connected({ ...from, surface: 0 }, { ...to, surface: 0 }, "land"));
    yield { name: basename(file, ".map"), world, trips };
  }
}

function tripOf(line: string): Trip {
  const [fromX, fromZ, toX, toZ, length] = line.trim().split(/\s+/).slice(-5).map(Number);
  return { from: { x: fromX + 0.5, z: fromZ + 0.5 }, to: { x: toX + 0.5, z: toZ + 0.5 }, length, best: length };
}
