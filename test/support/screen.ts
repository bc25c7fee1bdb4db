import assert from "node:assert/strict";
import { simulate } from "../../sim/cluster/simulation.ts";
import { World } from "../../src/maps/world.ts";
import { SWEEP_RADIUS } from "../../src/movement/plan-edits.ts";
import { finishBlueprint } from "../../src/world/blueprint.ts";
import { MEDIA } from "../../src/world/cells.ts";
import { fits } from "../../src/world/collision.ts";
import { distance } from "../../src/world/geometry.ts";
import { at, level, openRows } from "./route-worlds.ts";
import { sparring } from "./sparring.ts";

export const FRAME_MS = 1000 / 60;
export const START = at(10, 10);
export const [EAST, SOUTH, WEST] = [0, Math.PI / 2, Math.PI].map((heading) => ({ heading }));

export const worldOf = (levels, flights = [], things = []) =>
  new World({ blueprint: finishBlueprint({ levels, flights, things }) });

/** Open ground with a horse beside the start. */
export const field = () =>
  worldOf([level(openRows(120, 60))], [], [{ kind: "mount", id: "horse", mount: "horse", heading: 0, ...START }]);

/** A player and a watcher on links alike, with their clocks settled and their screens on. */
export async function stage({ world = field(), seed = 1, roundTripMs = 200, jitter = 0, ...options } = {}) {
  const { at = START, prediction = true, frameMs = FRAME_MS } = options;
  // Filming lets no promise run, so the lease is not renewed meanwhile.
  const sim = await simulate(world, { seed, leaseMs: 3_600_000, rules: sparring });
  const me = await sim.join("me", { at, prediction, link: { roundTripMs, jitter }, clockOffsetMs: 12_345.6 });
  const watcher = await sim.join("watcher", { at, link: { roundTripMs, jitter }, clockOffsetMs: -86_400_000 });
  await sim.run(20 * (roundTripMs + 20));

  const look = () => ({
    time: sim.clock.now(),
    own: me.pose(),
    seen: [...watcher.others()][0]?.pose(),
    truth: sim.truePose("me"),
  });
  /** Draws frames for a while, and gives them with the one that was on screen before. */
  function film(ms) {
    const frames = [look()];
    for (let count = Math.round(ms / frameMs); count > 0; count--) {
      sim.clock.runSync(frameMs);
      frames.push(look());
    }
    return frames;
  }
  film(200);
  return { sim, world, me, watcher, link: sim.linkOf(me), look, film };
}

/** What `measure` makes of each frame's pose and the one before. `view` is `own`, `seen` or `truth`. */
export const steps = (frames, view, measure = distance) =>
  frames.slice(1).map((frame, index) => measure(frames[index][view], frame[view]));

export const eastward = (from, to) => to.x - from.x;

export const isOnOpenGround = ({ terrain }, pose) =>
  fits(terrain.surfaces[pose.surface], MEDIA.land, pose, SWEEP_RADIUS);

export function assertWithin(value, least, most) {
  assert.ok(value >= least && value <= most, `${value} is not from ${least} to ${most}`);
}

export const assertNear = (a, b, metres = 0.005) => assertWithin(distance(a, b), 0, metres);
