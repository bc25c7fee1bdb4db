// What goes wrong, and what game code does behind the players' backs.
import type { World } from "../../src/maps/world.ts";
import type { GameApi } from "../../src/rooms/game/definition.ts";
import { type Faults, noFaults } from "../cluster/faults.ts";
import type { SimulatedClient } from "../cluster/simulated-client.ts";
import type { SimulatedProcess } from "../cluster/simulated-process.ts";
import type { Bot } from "./bot.ts";
import type { Dice, Odds } from "./dice.ts";
import { BUILDING_SITES, PLACE_NAMES } from "./maps.ts";
import type { Stage } from "./stage.ts";

const WORST: Faults = {
  busDelayMs: 300,
  busLoss: 0.2,
  storeDelayMs: 400,
  storeFailure: 0.2,
  storeStraggling: 0.1,
  searchDelayMs: 600,
  searchRefusal: 0.3,
  tickDelayMs: 600,
  roomStartMs: 2000,
};

/** Each fault is off half of the time, since with all of them on the gentler ones would never matter. */
export function anyWeather(dice: Dice): Faults {
  const faults = noFaults();
  for (const name of Object.keys(WORST) as (keyof Faults)[])
    if (dice.chance(0.5)) faults[name] = WORST[name] * dice.anyScale(0.02, 1);
  return faults;
}

/** Who and what an upset may befall. */
interface Victims extends Stage {
  readonly bot: Bot;
  readonly link: SimulatedClient;
  readonly process: SimulatedProcess;
}

type Upset = (victims: Victims) => unknown;

/** An order may be refused or go unanswered, like any that a game gives under faults. */
const order =
  (give: (game: GameApi, victims: Victims) => Promise<unknown>): Upset =>
  (victims) =>
    victims.process.run(() => give(victims.process.game, victims).catch(() => {}));

const edit =
  (make: (town: World, dice: Dice) => void): Upset =>
  ({ process, dice }) =>
    process.run(() => make(process.worlds[0], dice));

const restart =
  (end: (process: SimulatedProcess) => unknown): Upset =>
  ({ sim, process }) =>
    process.run(() => {
      if (process.isStopping) return;
      Promise.all([end(process), sim.replaceProcess()]).catch(sim.fail);
    });

/** Until the weather changes, at the latest. */
const outage =
  (fault: "storeFailure" | "busLoss"): Upset =>
  ({ sim: { clock, faults }, dice }) => {
    const usual = faults[fault];
    faults[fault] = 1;
    clock.at(clock.now() + dice.anyScale(300, 10_000), () => {
      if (faults[fault] === 1 && usual < 1) faults[fault] = usual;
    });
  };

const DOORS = ["front-door", "back-door", "gate", "bedroom-door", "crypt-door"];

const LINK_UPSETS: Odds<Upset> = {
  "link cut": [10, ({ link }) => link.cut()],
  "one link cut": [6, ({ link, dice }) => dice.oneOf([...link.links])?.cut()],
  "link stalled": [12, ({ link, dice }) => link.stall(dice.anyScale(100, 12_000))],
  "page frozen": [5, ({ link, dice }) => link.freeze(dice.anyScale(100, 12_000))],
  leaves: [3, ({ bot }) => bot.player?.leave()],
  "second login": [3, ({ bot }) => bot.logIn()],
};

const GAME_UPSETS: Odds<Upset> = {
  teleported: [8, order((game, { bot, dice }) => game.teleport(bot.id, dice.oneOf(PLACE_NAMES)))],
  "speed changed": [6, order((game, { bot, dice }) => game.setSpeed(bot.id, dice.oneOf([0.5, 1, 1, 1.5, 2])))],
  "sent walking": [3, order((game, { bot, dice }) => game.moveTo(bot.id, dice.oneOf(PLACE_NAMES)))],
  kicked: [1, order((game, { bot }) => game.kick(bot.id))],
  "door set": [
    14,
    order((game, { dice }) => game.setDoor(dice.oneOf(DOORS), { open: dice.chance(0.7), locked: dice.chance(0.1) })),
  ],
  "wall set": [10, edit((town, dice) => town.setBlocked(dice.oneOf(BUILDING_SITES), dice.chance(0.35)))],
  "mound set": [3, edit((town, dice) => town.setHeight(dice.oneOf(BUILDING_SITES), dice.oneOf([0, 0, 0.5, 2])))],
};

const PROCESS_UPSETS: Odds<Upset> = {
  "process killed": [0.7, restart((process) => process.kill())],
  "process stopped": [0.5, restart((process) => process.stop().finally(() => process.kill()))],
  "process paused": [2.5, ({ process, dice }) => process.pause(dice.anyScale(100, 10_000))],
  "store away": [0.5, outage("storeFailure")],
  "bus away": [0.5, outage("busLoss")],
};

const UPSETS = { ...LINK_UPSETS, ...GAME_UPSETS, ...PROCESS_UPSETS };

export function upsetSomething(stage: Stage, bots: readonly Bot[]): void {
  const { sim, dice, story } = stage;
  const bot = dice.oneOf(bots);
  const process: SimulatedProcess | undefined = dice.oneOf(sim.living);
  if (!bot.player || !process) return;
  const [name, upset] = dice.weighted(UPSETS);
  story.tell(name in PROCESS_UPSETS ? `process ${sim.processes.indexOf(process)}` : bot.id, name);
  upset({ ...stage, bot, process, link: sim.linkOf(bot.player) });
}
