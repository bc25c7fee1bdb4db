import { rounded } from "./routes/timing.ts";

/** A measured figure, and the most that it may be. */
export type Target = readonly [what: string, measured: number, limit: number];

export function printVerdicts(targets: readonly Target[]): void {
  console.log("\nTargets");
  const rows = targets.map(([what, measured, limit]) => [
    what,
    { measured: rounded(measured), "at most": rounded(limit), holds: measured <= limit },
  ]);
  console.table(Object.fromEntries(rows));
}
