import assert from "node:assert/strict";
import { decodePlan, encodePlan } from "../../../src/protocol/plan-codec.ts";
import { arena, field } from "../../support/arena.ts";
import { at } from "../../support/route-worlds.ts";
import { mutateBytes, pick } from "../mutate.ts";

const ASKS = [() => {}, (me) => me.move(at(80, 40)), (me) => me.steer({ heading: 1 }), (me) => me.steer({ turn: 1 })];
const PLANS = ASKS.map((ask) => {
  const me = arena(field()).add(at(10, 10));
  ask(me);
  return me.character.plan;
});

const numbersIn = (value) => (typeof value === "object" ? Object.values(value).flatMap(numbersIn) : [value]);

/** A damaged plan is refused, or else it is whole: finite, and in the order of time. */
export function attempt(random) {
  const original = pick(random, PLANS);
  const anchor = original.start;
  const damaged = mutateBytes(random, Buffer.from(encodePlan(original, anchor), "latin1")).toString("latin1");
  let plan;
  try {
    plan = decodePlan(damaged, anchor);
  } catch (error) {
    assert.ok(!(error instanceof TypeError), error);
    return "refused";
  }
  assert.ok(numbersIn(plan).every(Number.isFinite), `${damaged} holds what is no number`);
  assert.ok(
    plan.segments.every(({ startTime, endTime }) => startTime <= endTime),
    `${damaged} runs back in time`,
  );
  return "accepted";
}
