import { setFlagsFromString } from "node:v8";

const FLAG = "--heap-growing-percent";

/**
 * Where memory is plentiful, V8 lets the heap grow to four times what is alive before it collects. Plans live just
 * long enough to need a full collection, so a busy server would hold several hundred megabytes of dead ones.
 */
export function limitHeapGrowth(): void {
  const isChosen = process.execArgv.some((word) => word.replaceAll("_", "-").startsWith(FLAG));
  if (!isChosen) setFlagsFromString(`${FLAG}=60`);
}
