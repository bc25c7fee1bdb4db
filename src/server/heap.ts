import { setFlagsFromString } from "node:v8";

/** Plans live for a few seconds, which is just long enough to make each of V8's collections costly. */
const FLAGS = {
  // Where memory is plentiful, the heap would grow to four times what is alive.
  "--heap-growing-percent": 150,
  // Young objects are collected when their space is this full, and not at 80%. Each pause is that much shorter.
  "--minor-gc-task-trigger": 20,
};

/** A flag that Node was started with is left as it is. */
export function tuneHeap(): void {
  const given = process.execArgv.map((word) => word.replaceAll("_", "-").split("=")[0]);
  for (const [flag, value] of Object.entries(FLAGS)) if (!given.includes(flag)) setFlagsFromString(`${flag}=${value}`);
}
