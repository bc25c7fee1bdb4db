import assert from "node:assert/strict";
import { clipOf, mountFrame, outfitOf, personFrame } from "../../client/view/animation.ts";

const still = { posture: "standing", mount: undefined, action: undefined, heading: 0, speed: 0, travelledM: 0 };
const column = (changes, timeMs = 0) => personFrame({ ...still, ...changes }, 0, timeMs) % 20;
const row = (heading, outfit = 0) => Math.floor(personFrame({ ...still, heading }, outfit, 0) / 20);

describe("a character's animation", () => {
  it("follows its real speed", () => {
    assert.deepEqual(
      [0, 3, 4.5, -1.5].map((speed) => clipOf({ ...still, speed })),
      ["idle", "walk", "run", "walk"],
    );
  });

  it("follows its posture and mount", () => {
    assert.deepEqual(
      [{ posture: "sitting" }, { posture: "lying" }, { posture: "dead" }, { mount: "horse", speed: 9 }].map((each) =>
        column(each),
      ),
      [13, 14, 14, 15],
    );
  });

  it("plays an attack once through, whether walking or stopped", () => {
    for (const speed of [0, 3]) {
      assert.deepEqual(
        [0, 200, 400, 500].map((elapsedMs) => column({ speed, action: { name: "attack", elapsedMs } })),
        [10, 11, 12, 12],
      );
    }
  });

  it("sits in a boat and rows, casts to heal, and makes nothing of speech", () => {
    assert.deepEqual(
      [0, 2.5].map((travelledM) => column({ mount: "boat", travelledM })),
      [16, 17],
    );
    assert.deepEqual(
      ["heal", "say"].map((name) => column({ action: { name, elapsedMs: 0 } })),
      [18, 0],
    );
  });

  it("moves the legs by distance, not by time, and backward in reverse", () => {
    assert.deepEqual(
      [0, 0.5, 1, 1.5, 2, -0.1].map((travelledM) => column({ speed: 3, travelledM })),
      [2, 3, 4, 5, 2, 5],
    );
    assert.equal(column({ speed: 3 }, 900), column({ speed: 3 }, 0));
  });

  it("faces the nearest of four ways, and sideways on either side of a diagonal", () => {
    assert.deepEqual(
      [0, 0.5, 1, -0.5, 2.5].map((halfTurns) => row(halfTurns * Math.PI)),
      [0, 1, 2, 3, 1],
    );
    assert.deepEqual([row(Math.PI / 4 - 0.02), row(Math.PI / 4 + 0.02)], [0, 0]);
    assert.equal(row(Math.PI, 5), 22);
  });

  it("turns a mount through eight ways, and draws an unknown one as a horse", () => {
    const resting = { heading: -Math.PI / 4, speed: 0, travelledM: 3 };
    assert.equal(mountFrame("boat", resting), (8 + 7) * 5);
    assert.equal(mountFrame("camel", resting), 7 * 5);
    assert.equal(mountFrame("horse", { heading: 0, speed: 9, travelledM: 0 }), 1);
  });

  it("spreads names over all the outfits", () => {
    const outfits = new Set(Array.from({ length: 40 }, (_, index) => outfitOf(`Guest ${index}`)));
    assert.deepEqual([...outfits].sort(), [0, 1, 2, 3, 4, 5]);
  });
});
