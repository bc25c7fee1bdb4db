import type { FootfallServer } from "footfall";
import { ahead, type Player } from "footfall/client";
import type { Random } from "../../src/world/random.ts";
import { anywhere, LANE_START } from "./course.ts";
import { runFrames } from "./frames.ts";
import { OtherView, OwnView, Tally } from "./tally.ts";
import type { TextbookClient } from "./textbook.ts";

/** Every player draws itself, and this many draw everyone else too. */
const WATCHERS = 2;
/** Lets the teleports that begin a scenario reach every screen. */
const SETTLE_MS = 800;
const STOP_SHARE = 0.25;
/** Plans are rounded to the millimetre. */
const ROUNDING_M = 0.001;

export interface Crowd {
  readonly server: FootfallServer;
  readonly players: readonly Player[];
  readonly textbook: TextbookClient;
  readonly random: Random;
  readonly sprint: boolean;
}

export interface Scenario {
  readonly name: string;
  readonly intervalMs: number;
  readonly mounted: boolean;
  /** The most that others may be off, as a share of the textbook client's figure. */
  readonly errorShare: number;
  /** Makes one player's hand. Each call gives an input, and tells whether it asks for motion. */
  readonly hand: (player: Player, crowd: Crowd) => () => boolean;
}

/** Clicks 2 to 20 m away, so that some walks end and others are replaced. */
const clicking: Scenario["hand"] = (player, { random, sprint }) => {
  const inField = (value: number): number => Math.abs(value > player.terrain.bounds.width - 1 ? value - 24 : value);
  return () => {
    const { x, z } = ahead(player.pose(), 2 * Math.PI * random(), 2 + 18 * random());
    void player.moveTo({ x: inField(x), z: inField(z) }, { sprint });
    return true;
  };
};

/** Lets go one time in four, and else takes any other of the eight directions. */
const pressing: Scenario["hand"] = (player, { random, sprint }) => {
  let [point, isHeld] = [0, false];
  return () => {
    isHeld = !isHeld || random() >= STOP_SHARE;
    point += 1 + Math.floor(7 * random());
    void (isHeld ? player.steer({ heading: (point * Math.PI) / 4, sprint }) : player.stop());
    return isHeld;
  };
};

export const SCENARIOS: readonly Scenario[] = [
  { name: "clicks", intervalMs: 3000, mounted: false, errorShare: 1 / 3, hand: clicking },
  { name: "keys", intervalMs: 1000, mounted: false, errorShare: 1 / 2, hand: pressing },
  { name: "horse", intervalMs: 1000, mounted: true, errorShare: 1 / 2, hand: pressing },
];

export interface Tallies {
  readonly footfall: Tally;
  readonly textbook: Tally;
}

/** Plays a scenario at 60 frames a second, and tallies what both kinds of client draw of the same motion. */
export async function play(crowd: Crowd, scenario: Scenario, seconds: number): Promise<Tallies> {
  const { server, players, random } = crowd;
  await Promise.all(players.map((player) => takePlace(crowd, player, scenario.mounted)));
  await runFrames(60, SETTLE_MS, () => players.map((player) => player.pose()));

  const [ground] = server.world.terrain.surfaces;
  const [footfall, textbook] = [new Tally(ground), new Tally(ground)];
  const seen = players.slice(0, WATCHERS).flatMap((watcher) => [...watcher.others()]);
  const actors = players.map((player) => ({
    player,
    give: scenario.hand(player, crowd),
    dueMs: 100 + scenario.intervalMs * random(),
    hasGiven: false,
    own: [new OwnView(footfall, () => player.pose()), new OwnView(textbook, () => crowd.textbook.pose(player.id))],
    others: [
      ...seen.filter(({ id }) => id === player.id).map((other) => new OtherView(footfall, () => other.pose())),
      new OtherView(textbook, () => crowd.textbook.pose(player.id)),
    ],
  }));

  await runFrames(60, seconds * 1000, async (elapsedMs) => {
    for (const actor of actors) {
      const character = await server.character(actor.player.id);
      if (!character) throw new Error(`${actor.player.name} has lost its connection.`);
      for (const view of actor.others) view.frame(character.pose);
      for (const view of actor.own) view.frame();
      if (elapsedMs < actor.dueMs) continue;
      // The last input has long been answered, and the figure stands until the next one is.
      if (actor.hasGiven) footfall.correctionsM.push(actor.player.diagnostics().correctionM);
      const asksForMotion = actor.give();
      for (const view of actor.own) view.onInput(asksForMotion && character.pose.speed === 0);
      actor.hasGiven = true;
      actor.dueMs += scenario.intervalMs;
    }
  });
  await Promise.all(players.map((player) => player.stop()));
  return { footfall, textbook };
}

async function takePlace({ server, random }: Crowd, player: Player, mounted: boolean): Promise<void> {
  if (mounted) {
    await server.teleport(player.id, LANE_START);
    const { outcome, reason } = await player.interact("horse");
    if (outcome !== "arrived") throw new Error(`${player.name} could not mount: ${reason}.`);
  }
  await server.teleport(player.id, anywhere(random));
}

/** Has some players walk east and stop, by key and then by click, and counts the frames in which one stepped back. */
export async function countBackwardSteps(crowd: Crowd, players: readonly Player[], fps: number): Promise<number> {
  const { server, random, sprint } = crowd;
  await Promise.all(players.map(({ id }) => server.teleport(id, LANE_START)));
  await runFrames(fps, SETTLE_MS / 2, () => players.map((player) => player.pose()));
  const starts = [
    (player: Player) => player.steer({ heading: 0, sprint }),
    (player: Player) => player.moveTo({ ...LANE_START, x: 40 }, { sprint }),
  ];
  let count = 0;
  for (const start of starts) {
    const walkers = players.map((player) => ({ player, x: player.pose().x, stopAtMs: 600 + 600 * random() }));
    for (const player of players) void start(player);
    await runFrames(fps, 1800, (elapsedMs) => {
      for (const walker of walkers) {
        const { x } = walker.player.pose();
        if (x < walker.x - ROUNDING_M) count++;
        walker.x = x;
        if (elapsedMs < walker.stopAtMs) continue;
        walker.stopAtMs = Infinity;
        void walker.player.stop();
      }
    });
  }
  return count;
}
