// What players do.
import type { Player } from "../../src/sdk/player.ts";
import { cellOf, grow, headingTo } from "../../src/world/geometry.ts";
import type { Thing } from "../../src/world/things.ts";
import type { Dice, Odds } from "./dice.ts";
import { PLACE_NAMES, TOWN_CENTRE } from "./maps.ts";

/** Makes one request, or none if there is nothing at hand to make it of. */
export type Habit = (me: Player, dice: Dice) => Promise<object> | undefined;

const pace = (dice: Dice): { sprint: boolean } => ({ sprint: dice.chance(0.6) });

const click =
  (metres: number): Habit =>
  (me, dice) =>
    me.moveTo(dice.pointIn(grow(cellOf(me.pose()), metres)), pace(dice));

const use =
  (metres: number, ...kinds: Thing["kind"][]): Habit =>
  (me, dice) => {
    const things = me.things(metres).filter(({ kind }) => kinds.includes(kind));
    return things.length > 0 ? me.interact(dice.oneOf(things).id, pace(dice)) : undefined;
  };

const strike =
  (action: string): Habit =>
  (me, dice) => {
    const others = [...me.others()];
    return others.length > 0 ? me.act(action, { target: dice.oneOf(others).id }) : undefined;
  };

export const HABITS: Odds<Habit> = {
  clicks: [14, click(8)],
  "clicks afar": [2, click(70)],
  "crosses town": [14, (me, dice) => me.moveTo(dice.pointIn(TOWN_CENTRE), pace(dice))],
  travels: [14, (me, dice) => me.travelTo(dice.oneOf(PLACE_NAMES), pace(dice))],
  steers: [10, (me, dice) => me.steer({ heading: headingTo(me.pose(), dice.pointIn(TOWN_CENTRE)), ...pace(dice) })],
  turns: [
    5,
    (me, dice) => me.steer({ forward: dice.oneOf([1, 1, 0, -1]), turn: dice.oneOf([-1, 0, 1]), ...pace(dice) }),
  ],
  "uses a door": [8, use(32, "door")],
  slams: [10, use(4, "door")],
  sits: [9, use(24, "chair", "bed")],
  rides: [4, use(32, "mount")],
  stands: [6, (me) => me.stand()],
  stops: [4, (me) => me.stop()],
  attacks: [4, strike("attack")],
  throws: [4, strike("throw")],
  blunders: [
    1,
    (me, dice) =>
      dice.oneOf([
        () => me.moveTo({ x: Number.NaN, z: 0 }),
        () => me.steer({ heading: Number.NaN }),
        () => me.travelTo("nowhere"),
        () => me.interact("nothing"),
        () => me.act("attack", { target: "nobody" }),
      ])(),
  ],
};
