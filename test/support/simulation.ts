import { Encoder } from "@colyseus/schema";
import type { World } from "../../src/maps/world.ts";
import { DEFAULT_GAITS } from "../../src/movement/gait.ts";
import { INLINE_BUDGET } from "../../src/navigation/navigator.ts";
import { MESSAGE_SHAPES } from "../../src/rooms/message-shapes.ts";
import { Region } from "../../src/rooms/region.ts";
import { Player } from "../../src/sdk/player.ts";
import { gameApi } from "../../src/server/game-api.ts";
import type { LinkConditions } from "../../src/server/link-simulator.ts";
import { seededRandom } from "../../src/world/random.ts";
import type { Spot } from "../../src/world/surface.ts";
import { FakeClock } from "./fake-clock.ts";
import { SimulatedLink } from "./simulated-link.ts";

Encoder.BUFFER_SIZE = Math.max(Encoder.BUFFER_SIZE, 256 * 1024);

interface JoinOptions {
  readonly at?: Spot;
  readonly prediction?: boolean;
  readonly progress?: boolean;
  /** No delay by default. */
  readonly link?: LinkConditions;
  /** How far the client's clock is ahead of the server's. */
  readonly clockOffsetMs?: number;
}

/** The real server and real players, on a fake clock and a network in memory. */
export async function simulate(world: World, { seed = 1, tickMs = 200, poseRefreshMs = 4000 } = {}) {
  const clock = new FakeClock();
  const random = seededRandom(seed);
  const links = new Map<Player, SimulatedLink>();
  let nextSpot: Spot | undefined;

  const sendPatch = () => {
    if (!encoder.hasChanges) return;
    const patch = encoder.encode();
    for (const link of links.values()) link.sendState(patch);
    encoder.discardChanges();
  };
  const region = new Region(
    {
      terrain: world.terrain,
      navigator: world.navigator,
      places: world.places,
      clock,
      gaits: DEFAULT_GAITS,
      spawnSpot: () => nextSpot ?? world.spawnSpot(random),
      workers: { search: async (query) => world.navigator.route(query) },
      inlineBudget: INLINE_BUDGET,
      tickMs,
      poseRefreshMs,
      onError: (error) =>
        clock.at(clock.now(), () => {
          throw error;
        }),
      onOutcome: () => {},
      onRejected: () => {},
    },
    sendPatch,
  );
  const encoder = new Encoder(region.state);
  const tick = () => {
    clock.at(clock.now() + tickMs, tick);
    region.tick();
  };
  clock.at(clock.now() + tickMs, tick);

  /** Runs the clock until the promise settles, and no further. */
  async function until<Value>(promise: Promise<Value>, limitMs = 300_000) {
    let isSettled = false;
    const settle = () => (isSettled = true);
    promise.then(settle, settle);
    await clock.run(limitMs, () => isSettled);
    if (!isSettled) throw new Error(`Still waiting after ${limitMs} ms of simulated time.`);
    return promise;
  }

  /** The character's id is its name, so joining twice by one name is a second login. */
  async function join(name: string, options: JoinOptions = {}) {
    const { prediction = false, progress = false, clockOffsetMs = 0 } = options;
    const link = new SimulatedLink(clock, random, options.link ?? { roundTripMs: 0 }, clockOffsetMs);
    const identity = { id: name, name };
    nextSpot = options.at;
    const session = region.join(identity, link.peer, progress);
    nextSpot = undefined;
    link.server = {
      receive: (type, message) => region.receive(session, type as never, MESSAGE_SHAPES[type].parse(message) as never),
      closed: () => region.leave(session),
    };
    link.sendState(encoder.encodeAll());
    const player = new Player({
      link,
      clock: link.clientClock,
      world: { blueprint: world.terrain.blueprint, gaits: DEFAULT_GAITS },
      map: undefined,
      identity,
      token: name,
      prediction,
    });
    links.set(player, link);
    await until(player.ready);
    return player;
  }

  return {
    clock,
    game: gameApi(world, region.area),
    join,
    until,
    run: (ms: number) => clock.run(ms),
    linkOf: (player: Player) => links.get(player),
    /** Where the server has the character at this instant. */
    truePose(id: string) {
      const { movers } = region.area;
      return movers.poseOf(movers.characters.get(id), movers.now());
    },
  };
}
