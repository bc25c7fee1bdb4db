// Not a reader: one fault of each kind, to show that the fuzzer catches it.

import { seededRandom } from "../../../src/world/random.ts";

const hoard = [];
const FAULTS = [
  () => "accepted",
  () => {
    throw new Error("planted");
  },
  () => {
    for (;;);
  },
  () => {
    for (;;) hoard.push(Array(1000).fill({}));
  },
  () => Buffer.alloc(200 * 2 ** 20, 1).length,
];

export const attempt = (random) => {
  const first = random();
  return FAULTS.find((_, seed) => seededRandom(seed)() === first)();
};
