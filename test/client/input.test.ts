import assert from "node:assert/strict";
import { pushOfKeys, pushOfPad, steerOf } from "../../client/input/intent.ts";
import { atHand, pick } from "../../client/input/picking.ts";

const keys = (...codes) => pushOfKeys(new Set(codes));
const pad = (axes, ...down) =>
  pushOfPad({ axes, buttons: Array.from({ length: 16 }, (_, index) => ({ pressed: down.includes(index) })) });

describe("steering from the controls", () => {
  it("takes screen directions as headings", () => {
    assert.deepEqual(steerOf([keys("KeyW")], false), { heading: -Math.PI / 2, forward: 1, sprint: false });
    assert.deepEqual(steerOf([keys("ArrowDown", "KeyD", "ShiftRight")], false), {
      heading: Math.PI / 4,
      forward: 1,
      sprint: true,
    });
  });

  it("rests when opposite keys cancel, or a stick only drifts", () => {
    assert.equal(steerOf([keys("KeyA", "KeyD", "ShiftLeft"), pad([0.1, -0.15])], false), undefined);
  });

  it("reads a gamepad's stick and its direction pad", () => {
    assert.equal(steerOf([pad([-0.8, 0])], false).heading, Math.PI);
    assert.deepEqual(steerOf([pad([0, 0], 13, 0)], false), { heading: Math.PI / 2, forward: 1, sprint: true });
  });

  it("reverses only when mounted", () => {
    assert.equal(steerOf([keys("KeyR")], false), undefined);
    assert.deepEqual(steerOf([keys("KeyR")], true), { heading: undefined, forward: -1, sprint: false });
  });
});

describe("picking what is under the pointer", () => {
  const chair = { kind: "chair", id: "chair", x: 5.5, z: 5.5, surface: 0, heading: 0 };
  const person = (posture) => ({ character: { id: "bo", posture }, pose: { x: 5.5, z: 6 }, headM: 1.5 });

  it("takes the target whose middle is nearest", () => {
    assert.equal(pick({ x: 5.5, z: 5.7 }, [chair], [person("standing")]).thing, chair);
    assert.equal(pick({ x: 5.5, z: 5.2 }, [chair], [person("standing")]).character.id, "bo");
  });

  it("leaves open ground to be walked on", () => {
    assert.equal(pick({ x: 7, z: 5.5 }, [chair], [person("standing")]), undefined);
  });
});

describe("what is at hand", () => {
  const self = { posture: "standing", pose: () => ({ x: 0, z: 0 }) };
  const other = (kind, x) => ({ character: { fields: { kind } }, pose: { x, z: 0 } });
  const things = [2.5, 1, 9].map((x) => ({ x, z: 0 }));

  it("is the nearest thing, and none from the saddle", () => {
    assert.equal(atHand(self, things, []).thing, things[1]);
    assert.equal(atHand({ ...self, mount: "horse" }, things, []).thing, undefined);
  });

  it("is a monster before a nearer player, unless it is far", () => {
    const foeAmong = (...others) => atHand(self, [], others).foe?.fields.kind;
    assert.equal(foeAmong(other("player", 1), other("wolf", 6)), "wolf");
    assert.equal(foeAmong(other("player", 1), other("wolf", 20)), "player");
  });
});
