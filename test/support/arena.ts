import assert from "node:assert/strict";
import { FakeClock } from "../../sim/cluster/fake-clock.ts";
import { draftOf, finishDraft } from "../../src/maps/draft.ts";
import { World } from "../../src/maps/world.ts";
import { Area } from "../../src/movement/area.ts";
import { DEFAULT_GAITS } from "../../src/movement/gait.ts";
import { nextRequestId } from "../../src/movement/request-id.ts";
import { flight, level, openRows, rect } from "./route-worlds.ts";

export const TICK_MS = 200;

export const worldOf = (levels, { flights = [], things = [], places = [] } = {}) =>
  new World(finishDraft({ ...draftOf(...levels), flights, things, places }));

export const field = (things = []) => worldOf([level(openRows(100, 100))], { things });

/** Two open floors 3 m apart. Stairs climb east from x 6 to 10, in the rows from z 4. */
export const twoFloors = ({ width = 1, things = [] } = {}) =>
  worldOf([level(openRows(16, 10)), level(openRows(16, 10), { floor: 1, baseHeight: 3 })], {
    flights: [flight(rect(6, 4, 4, width), "east", 0, 1)],
    places: [{ name: "top", x: 13.5, z: 4.5, surface: 1 }],
    things,
  });

export function assertNear(actual, expected, tolerance = 0.005) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/** Searches that finish when the test says so. Each sees the world as it was when it began. */
function heldSearches(world) {
  const held = [];
  const search = (query, signal) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    const route = world.navigator.route(query);
    held.push({ query, signal, finish: (result = route) => resolve(result), fail: reject });
    return promise;
  };
  return { held, search };
}

/** An area that ticks on a fake clock. With `slow`, every search that is not a straight line waits in `searches`. */
export function arena(world, { slow = false, gaits = DEFAULT_GAITS, tickMs = TICK_MS } = {}) {
  const clock = new FakeClock();
  const workers = heldSearches(world);
  const errors = [];
  const area = new Area({
    terrain: world.terrain,
    navigator: world.navigator,
    places: world.places,
    clock,
    gaits,
    spawnSpot: () => world.spawnSpot(() => 0.5),
    workers,
    inlineBudget: slow ? 0 : Infinity,
    onError: (error) => errors.push(error),
  });
  const tick = () => {
    clock.at(clock.now() + tickMs, tick);
    area.tick(clock.now());
  };
  clock.at(clock.now() + tickMs, tick);
  const actors = new Map();
  area.movers.on("ended", (character, id, ending) => actors.get(character).requests.get(id).endings.push(ending));

  function add(spot, { mount = undefined, lastId = 0 } = {}) {
    const character = area.add(`actor ${actors.size}`, "Actor", spot);
    character.mount = mount;
    actors.set(character, new Actor(area, clock, character, lastId));
    return actors.get(character);
  }
  return { world, area, clock, errors, add, searches: workers.held, run: (ms) => clock.runSync(ms) };
}

/** A request, and every ending that it has been given. */
class Sent {
  readonly endings = [];
  readonly id: number;

  constructor(id: number) {
    this.id = id;
  }

  /** Such as `arrived` or `rejected locked`; undefined while it is open. A second ending would show too. */
  get result() {
    return this.endings.map(({ outcome, reason }) => (reason ? `${outcome} ${reason}` : outcome)).join() || undefined;
  }
}

/** Makes a character's requests, numbered as a client would. */
class Actor {
  readonly requests = new Map<number, Sent>();
  readonly character;
  private readonly area: Area;
  private readonly clock: FakeClock;
  private lastId: number;

  constructor(area, clock, character, lastId) {
    [this.area, this.clock, this.character, this.lastId] = [area, clock, character, lastId];
  }

  pose = () => this.area.movers.poseOf(this.character, this.clock.now());
  move = ({ x, z }, sprint = false) => this.send("move", { x, z, sprint });
  travel = (place, sprint = false) => this.send("travel", { place, sprint });
  interact = (thing, sprint = false) => this.send("interact", { thing, sprint });
  steer = (keys, id = undefined) => this.send("steer", { forward: 1, turn: 0, sprint: false, ...keys }, id);
  stop = () => this.send("stop", {});
  stand = () => this.send("stand", {});

  /** With an id, it is a repeat or a stale request. */
  send(type, fields, id = this.nextId()) {
    if (!this.requests.has(id)) this.requests.set(id, new Sent(id));
    this.area.requests[type](this.character, { id, ...fields });
    return this.requests.get(id);
  }

  private nextId() {
    this.lastId = nextRequestId(this.lastId);
    return this.lastId;
  }

  /** Holds keys for a while, repeating them each second. Gives the pose at every 20 ms. */
  hold(keys, ms) {
    const { id } = this.steer(keys);
    return Array.from({ length: ms / 20 }, (_, frame) => {
      this.clock.runSync(20);
      if (frame % 50 === 49) this.steer(keys, id);
      return this.pose();
    });
  }

  /** Runs the clock until the request ends, and gives its result. */
  finish(request) {
    for (let ticks = 0; !request.result && ticks < 1000; ticks++) this.clock.runSync(TICK_MS);
    return request.result;
  }
}
