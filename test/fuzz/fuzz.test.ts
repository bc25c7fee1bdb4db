import assert from "node:assert/strict";
import { CAPS, fuzz } from "./fuzz.ts";

const SEEDS = { messages: 10_000, plans: 10_000, maps: 300, sockets: 50 };

describe("damaged input", () => {
  for (const [target, count] of Object.entries(SEEDS)) {
    it(`to ${target} is refused or read soundly, within the caps on memory and time`, async () => {
      const { accepted } = await fuzz(target, 0, count);
      assert.ok(accepted > count / 20 && accepted < count, `${accepted} of ${count} got through`);
    });
  }

  it("that throws, hangs or hoards memory is caught, and its seed named", async () => {
    await assert.rejects(fuzz("planted", 0, 2), /Seed 1 of planted failed.*Error: planted/s);
    await assert.rejects(fuzz("planted", 2, 1, { ...CAPS, seedMs: 100 }), /Seed 2 .*more than 100 ms/s);
    await assert.rejects(fuzz("planted", 3, 1, { ...CAPS, heapMb: 32 }), /Seed 3 .*out of memory/s);
    await assert.rejects(fuzz("planted", 4, 1, { ...CAPS, memoryMb: 200 }), /Seed 4 .*more than 200 MB/s);
  });
});
