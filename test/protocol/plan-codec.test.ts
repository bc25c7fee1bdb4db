import assert from "node:assert/strict";
import fc from "fast-check";
import { STEPS_PER_RADIAN } from "../../src/movement/precision.ts";
import { decodePlan, encodePlan } from "../../src/protocol/plan-codec.ts";
import { arena, field } from "../support/arena.ts";
import { at } from "../support/route-worlds.ts";

const steps = (min, max, perUnit = 1) => fc.integer({ min, max }).map((count) => count / perUnit);
const coordinate = steps(-20_000_000, 20_000_000, 1000);
const angle = fc.oneof(fc.constant(0), steps(-2048, 2048, STEPS_PER_RADIAN));
const speed = fc.oneof(fc.constant(3), steps(0, 50_000, 100));
const common = { x: coordinate, z: coordinate, surface: steps(0, 900), floor: steps(-25, 25), heading: angle };
const move = fc.record({ ...common, turn: angle, startSpeed: speed, endSpeed: speed, ms: steps(1, 10_000_000) });

describe("a plan on the wire", () => {
  it("comes back exactly, whatever it holds", () => {
    const property = fc.property(fc.record({ ...common, speed }), fc.array(move, { minLength: 1 }), (stance, moves) => {
      const start = { ...stance, time: Date.UTC(2030, 0, 1) };
      let before = { to: { x: start.x, z: start.z }, endTime: start.time };
      const segments = moves.map(({ x, z, ms, ...rest }) => {
        before = { ...rest, from: before.to, to: { x, z }, startTime: before.endTime, endTime: before.endTime + ms };
        return before;
      });
      const anchor = { x: 3.125, z: -7, time: start.time + 1234 };
      assert.deepEqual(decodePlan(encodePlan({ start, segments }, anchor), anchor), { start, segments });
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it("is short for a walk, a held direction and a held turn", () => {
    const cases = [
      [(me) => me.move(at(80, 40)), 32],
      [(me) => me.steer({ heading: 1 }), 32],
      [(me) => me.steer({ turn: 1, forward: 0 }), 32],
      [(me) => me.steer({ turn: 1 }), 110],
    ] as const;
    for (const [ask, most] of cases) {
      const me = arena(field()).add(at(10, 10));
      ask(me);
      const { plan } = me.character;
      const text = encodePlan(plan, plan.start);
      assert.ok(text.length <= most, text);
    }
  });

  it("keeps the place of someone who has stood for months", () => {
    const { plan } = arena(field()).add(at(10, 10)).character;
    const anchor = { ...plan.start, time: plan.start.time + 2 ** 34 };
    assert.deepEqual(decodePlan(encodePlan(plan, anchor), anchor), { start: anchor, segments: [] });
  });
});
