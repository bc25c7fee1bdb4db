import { printVerdicts } from "../verdicts.ts";
import { benchFlatMaps } from "./flat.ts";
import { benchFloors } from "./floors.ts";
import { generatedCourses } from "./generated.ts";
import { movingAiCourses } from "./moving-ai.ts";

export async function benchRoutes(folder: string | undefined): Promise<void> {
  const targets = await benchFlatMaps(folder === undefined ? generatedCourses() : movingAiCourses(folder));
  await benchFloors();
  printVerdicts(targets);
}
