import assert from "node:assert/strict";
import { simulate } from "../../sim/cluster/simulation.ts";
import { endTimeOf, stanceAt } from "../../src/movement/plan.ts";
import { decodePlan } from "../../src/protocol/plan-codec.ts";
import { assertNear, field, twoFloors } from "../support/arena.ts";
import { at } from "../support/route-worlds.ts";

const FAR = { x: 95.5, z: 10.5 };

async function joined(world, spot, { progress = false, ...options } = {}) {
  const sim = await simulate(world, options);
  const me = await sim.join("Ada", { at: spot, progress });
  const link = sim.linkOf(me);
  await sim.run(430);
  const received = (type) => link.received.filter((each) => each.type === type).map(({ message }) => message);
  /** Runs for a while, and gives each new version of the character in the state. */
  async function watch(ms) {
    const writes = [];
    let { time } = link.state.characters.get(me.id);
    for (let elapsed = 0; elapsed < ms; elapsed += 100) {
      await sim.run(100);
      const state = link.state.characters.get(me.id).toJSON();
      if (state.time !== time) writes.push(state);
      time = state.time;
    }
    return writes;
  }
  return { sim, me, link, received, watch };
}

const gapsOf = (timed) => timed.slice(1).map(({ time }, index) => time - timed[index].time);

describe("the owner", () => {
  it("is answered between ticks, with the id, the pose, the time and the whole path", async () => {
    const { sim, link, received } = await joined(field(), at(10, 10));
    const time = Math.floor(sim.clock.now());
    link.send("move", { id: 7, ...FAR });
    await sim.run(1);
    const answer = received("plan").at(-1);
    const { id, x, y, z, floor, speed } = answer;
    assert.deepEqual([id, x, y, z, floor, speed, answer.time], [7, 10.5, 0, 10.5, 0, 0, time]);
    assert.deepEqual(decodePlan(answer.plan, answer).segments.at(-1).to, FAR);
  });

  it("gets its progress on every tick while moving, if it asked", async () => {
    for (const progress of [true, false]) {
      const { sim, me, received } = await joined(field(), at(10, 10), { progress });
      await sim.until(me.moveTo(at(16, 10)));
      await sim.run(2000);
      assert.deepEqual(gapsOf(received("progress")), progress ? Array(11).fill(200) : []);
    }
  });

  it("gains nothing by claiming a time, a latency or a position", async () => {
    const { sim, link } = await joined(field(), at(10, 10));
    const lies = { time: sim.clock.now() - 5000, latency: 5000, x: 50, speed: 50 };
    link.send("ping", lies.time);
    link.send("steer", { id: 1, heading: 0, forward: 1, ...lies });
    await sim.run(1000);
    assertNear(sim.truePose("Ada").x, 10.5 + 3 - 0.75);
  });
});

describe("the room's state", () => {
  it("shows the next 6 s of a walk, every 4 s at most, then its end and no more", async () => {
    const { me, watch } = await joined(field(), at(10, 10));
    void me.moveTo(FAR);
    const writes = await watch(40_000);
    assert.ok(gapsOf(writes).every((ms) => ms <= 4000) && writes.length <= 10);
    const [first, second] = writes;
    const shown = decodePlan(first.plan, first);
    assert.equal(endTimeOf(shown) - first.time, 6000);
    assertNear(stanceAt(shown, second.time).x, second.x);
    assert.deepEqual([writes.at(-1).x, writes.at(-1).z], [FAR.x, FAR.z]);
  });

  it("is a plain stream of positions when refreshed on every tick", async () => {
    const { me, watch } = await joined(field(), at(10, 10), { poseRefreshMs: 200 });
    void me.moveTo(FAR);
    assert.deepEqual(gapsOf(await watch(2000)), Array(9).fill(200));
  });

  it("is written when the floor changes", async () => {
    const { me, watch } = await joined(twoFloors(), at(3, 4));
    void me.travelTo("top");
    const writes = await watch(6000);
    assert.deepEqual(
      writes.map(({ floor }) => floor),
      [0, 1, 1],
    );
    assertNear(writes[1].x, 8.55, 0.3);
    assertNear(writes[1].y, (writes[1].x - 6) * 0.75);
  });

  it("holds nothing of a character but what others may see", async () => {
    const { me, link } = await joined(field(), at(10, 10));
    const fields =
      "name epoch x y z floor heading time plan jumps posture mount isPlayer fields action actionTime actionTarget".split(
        " ",
      );
    assert.deepEqual(Object.keys(link.state.characters.get(me.id).toJSON()), fields);
  });
});
