import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { assertClear, assertPlan, assertStep } from "../../sim/checker/motion.ts";
import { poseAt } from "../../src/movement/plan.ts";
import { seededRandom } from "../../src/world/random.ts";
import { arena } from "../support/arena.ts";
import { generateWorld } from "../support/generated-world.ts";
import { below } from "../support/route-worlds.ts";

/** `SEEDS=2000 npx mocha --timeout 0` on this file looks much further. */
const SEEDS = Number(process.env.SEEDS ?? 25);
const FRAME_MS = 16;
const FRAMES = 2500;

const pick = (random, list) => list[below(random, list.length)];
const around = (random, { x, z }, range) => ({ x: x + (random() * 2 - 1) * range, z: z + (random() * 2 - 1) * range });
const thingIds = (world, kind = undefined) =>
  [...world.terrain.things.values()].filter((thing) => !kind || thing.kind === kind).map(({ id }) => id);

const click = ({ actor, random }) => actor.move(around(random, actor.pose(), pick(random, [1, 6, 25])), random() < 0.5);
const travel = ({ actor, random, world }) => actor.travel(pick(random, [...world.places.keys()]), random() < 0.5);
const stop = ({ actor }) => actor.stop();
const stand = ({ actor }) => actor.stand();
const use = ({ actor, random, world }) => actor.interact(pick(random, thingIds(world)), true);
const pace = ({ actor, random, area }) => area.setSpeed(actor.character, pick(random, [0.1, 0.5, 1, 1.37, 3]));
const harm = ({ actor, area, random }) => random() < 0.5 && area.fall(actor.character);
const toggle = ({ random, world }) => world.setDoor(pick(random, thingIds(world, "door")), { open: random() < 0.5 });

function respawnIfDue(area, character, now) {
  if (character.posture !== "dead" || now < character.plan.start.time + 5000) return;
  area.revive(character);
  area.teleport(character, area.spawnSpot());
}

function keys({ actor, random }) {
  const heading = pick(random, [undefined, (random() * 2 - 1) * Math.PI, (below(random, 8) * Math.PI) / 4]);
  const [forward, turn] = [pick(random, [1, 1, 1, 1, 0, -1]), pick(random, [0, 0, 0, 0, 1, -1])];
  actor.steer({ heading, forward, turn, sprint: random() < 0.5 });
}

/** Random keys seldom find stairs, so this heads for the nearest. */
function keysToStairs({ actor, random, world }) {
  const pose = actor.pose();
  const own = world.terrain.surfaces[pose.surface];
  const ends = (own.stairs ? [own] : own.flights).flatMap(({ stairs }) => stairs.landings.map(({ area }) => area));
  const away = (end) => Math.hypot(end.x - pose.x, end.z - pose.z);
  const [end] = ends.filter((each) => away(each) > 1.5).sort((a, b) => away(a) - away(b));
  const { x, z } = around(random, end ? { x: end.x + 0.5, z: end.z + 0.5 } : pose, 0.6);
  actor.steer({ heading: Math.atan2(z - pose.z, x - pose.x), sprint: random() < 0.5 });
}

function build({ actor, random, world }) {
  const pose = actor.pose();
  const own = world.terrain.surfaces[pose.surface];
  const level = own.stairs ? pick(random, own.stairs.landings).level : own;
  const { x, z } = around(random, pose, 2);
  if (x < level.x || z < level.z || x >= level.x + level.width || z >= level.z + level.depth) return;
  const cells = { x, z, width: random() * 2, depth: random() * 2, surface: level.id };
  if (random() < 0.6) world.setBlocked(cells, random() < 0.6);
  else world.setHeight(cells, pose.y + random() * 3 - 1.5);
}

/** Plays at random with four characters, one of them on a horse and one in a boat, and judges every frame. */
async function play(seed, actions, { slow = false, isEdited = false } = {}) {
  const random = seededRandom(seed);
  const world = generateWorld(seed);
  const { area, clock, add, run, searches, errors } = arena(world, { slow });
  const { terrain, places } = world;
  const { movers } = area;
  const actors = [
    add(places.get("house")),
    add(places.get(pick(random, ["upstairs", "bridge-top", "crypt-1"]))),
    add(places.get(pick(random, ["spawn", "bridge-top", "shore"])), { mount: "horse" }),
    add(terrain.things.get("boat"), { mount: "boat" }),
  ];
  movers.on("planned", (character) => assertPlan(movers.gaitOf(character), character.plan));
  // In a world at rest a plan must be right as approved, without the sweep to put it right.
  const look = ({ character, pose }) => ({
    pose: isEdited ? pose() : poseAt(terrain, character.plan, clock.now()),
    jumps: character.jumps,
  });

  for (let frame = 0; frame < FRAMES; frame++) {
    const before = actors.map(look);
    const { version } = terrain;
    if (random() < 0.12) pick(random, actions)({ actor: pick(random, actors), random, world, area });
    if (searches.length > 0 && random() < 0.2) {
      searches.shift().finish(random() < 0.1 ? "busy" : undefined);
      await setImmediate();
    }
    if (terrain.version !== version)
      for (const [index, actor] of actors.entries()) before[index].pose.y = look(actor).pose.y;
    run(FRAME_MS);
    for (const [index, actor] of actors.entries()) {
      respawnIfDue(area, actor.character, clock.now());
      const { pose, jumps } = look(actor);
      const gait = movers.gaitOf(actor.character);
      assertClear(terrain, gait, pose);
      if (jumps === before[index].jumps) assertStep(terrain, gait, before[index].pose, pose, FRAME_MS);
    }
  }

  area.dispose();
  assert.deepEqual(errors, []);
  for (const { endings } of actors.flatMap(({ requests }) => [...requests.values()])) {
    assert.equal(endings.length, 1);
    if (!isEdited) assert.notEqual(endings[0].outcome, "blocked");
  }
}

describe("random play in generated worlds keeps to the rules of motion", () => {
  const anything = [click, click, travel, keys, keysToStairs, stop, pace];
  const cases = {
    "by clicks and travel": [[click, click, click, travel, stop]],
    "by keys": [[keys, keysToStairs]],
    "by both, at changing speeds": [anything],
    "with searches that come back late": [[click, travel, travel, keys, pace], { slow: true }],
    "with doors, seats, mounts and death": [[...anything, use, use, use, toggle, stand, harm], { isEdited: true }],
    "while walls and heights are edited": [[...anything, use, build, build, toggle], { isEdited: true, slow: true }],
  };
  for (const [name, [actions, options]] of Object.entries(cases)) {
    it(name, async () => {
      for (let seed = 1; seed <= SEEDS; seed++) {
        await play(seed, actions, options).catch((error) => {
          throw Object.assign(error, { message: `seed ${seed}: ${error.message}` });
        });
      }
    });
  }
});
