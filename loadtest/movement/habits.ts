import { stanceAt } from "../../src/movement/plan.ts";
import type { Sign } from "../../src/movement/steer.ts";
import { ahead } from "../../src/world/geometry.ts";
import type { Mover, Town } from "./town.ts";

/** A request that is ready to be handled, and what kind it is. */
type Input = readonly [kind: string, handle: () => void];

/** What a player does, step by step. */
export interface Habit {
  readonly everyMs: number;
  inputs(town: Town, mover: Mover): Generator<Input, never>;
}

const CLICK_REACH_M = 30;
const STOP_SHARE = 0.05;
const TURN_SHARE = 0.3;
const TURN_KEYS: Sign[] = [0, 0, 0, 0, 0, 0, -1, 1];

export const CLICKS: Habit = {
  everyMs: 3000,
  *inputs(town, { area, character, nextId }) {
    const { random } = town;
    for (;;) {
      const here = stanceAt(character.plan, town.now);
      const { x, z } = ahead(here, random() * 2 * Math.PI, Math.sqrt(random()) * CLICK_REACH_M);
      const request = { id: nextId(), x, z, sprint: true };
      yield ["click", () => area.requests.move(character, request)];
    }
  },
};

/** Mostly a straight run. One direction in four holds a turn key, which makes an arc of many segments. */
export const KEYS: Habit = {
  everyMs: 1000,
  *inputs({ random }, { area, character, nextId }) {
    for (;;) {
      const turn = TURN_KEYS[Math.floor(random() * TURN_KEYS.length)];
      const keys = { id: nextId(), heading: random() * 2 * Math.PI, forward: 1 as const, turn, sprint: true };
      const steer = (): void => area.requests.steer(character, keys);
      yield ["turn", steer];
      while (random() > TURN_SHARE) yield ["keep-alive", steer];
      if (random() > STOP_SHARE / TURN_SHARE) continue;
      const stop = { id: nextId() };
      yield ["stop", () => area.requests.stop(character, stop)];
    }
  },
};
