import assert from "node:assert/strict";
import { noFaults } from "../../sim/cluster/faults.ts";
import { simulate } from "../../sim/cluster/simulation.ts";
import { seededRandom } from "../../src/world/random.ts";
import { borderland, chair, horse } from "../support/borderland.ts";
import { ClusterJudge } from "../support/cluster-judge.ts";
import { at, below, door, rect } from "../support/route-worlds.ts";

/** `CHAOS_SEEDS=200 npx mocha test/rooms/chaos.test.ts` runs more, and prints the totals. */
const SEEDS = Number(process.env.CHAOS_SEEDS ?? 2);
const [PLAYERS, STEP_MS, STEPS] = [8, 250, 480];
const RECOVERY_MS = 10_000;

const maps = () => [
  borderland({
    things: [chair("chair", at(0, -6)), horse(at(-1, 6)), door("door", rect(6, 0))],
    places: [{ name: "square", ...at(-8, -8) }],
    portals: [{ name: "gate", surface: 0, area: rect(-14, 0, 2, 2), map: "isle", place: "quay" }],
  }),
  borderland({
    name: "isle",
    hasCrypt: false,
    places: [{ name: "quay", ...at(6, 6) }],
    portals: [{ name: "gate", surface: 0, area: rect(8, 8, 2, 2), map: "world", place: "square" }],
  }),
];

function anyRequest(player, random) {
  const choice = random();
  const across = (value) => -Math.sign(value) * (6 + 12 * random());
  const { x, z, floor } = player.pose();
  if (floor < 0 || player.room.map === "isle") return player.travelTo("square", { sprint: true });
  if (choice < 0.6) return player.moveTo({ x: across(x), z: across(z) }, { sprint: true });
  if (choice < 0.75) return player.steer({ heading: Math.atan2(-z, -x), sprint: true });
  if (choice < 0.87) return player.interact(["chair", "horse", "door"][below(random, 3)], { sprint: true });
  if (choice < 0.93) return player.travelTo(["tomb", "quay"][below(random, 2)], { sprint: true });
  return choice < 0.97 ? player.stand() : player.stop();
}

/** Plays for two minutes, with `upset` called between steps; then lets the cluster settle and judges it. */
async function play(seed, faults, upset) {
  const sim = await simulate(maps(), { seed, processes: 3, roomIdleMs: 3000 });
  const random = seededRandom(seed);
  const players = [];
  for (let index = 0; index < PLAYERS; index++) {
    const link = { roundTripMs: 20 + 180 * random(), jitter: 0.2 };
    players.push(await sim.join(`player ${index}`, { link, prediction: index % 2 === 0, rejoinMs: Infinity }));
    // A mark that no crossing or restart may lose.
    await sim.until(sim.game.setSpeed(`player ${index}`, 1 + index / 16));
  }
  await sim.run(5000);
  const judge = new ClusterJudge(sim, players);
  const living = () => sim.processes.filter(({ isDead }) => !isDead);
  const scene = {
    sim,
    players,
    random,
    anyProcess: () => living()[below(random, living().length)],
    request: (player, request) => judge.expectOutcome(player, request),
    run: (ms) => sim.clock.run(ms, judge.watch),
    replace: () => sim.replaceProcess(),
  };
  Object.assign(sim.faults, faults);
  for (let step = 0; step < STEPS; step++) {
    for (const player of players) if (random() < 0.06) scene.request(player, anyRequest(player, random));
    await upset(scene, step);
    await scene.run(STEP_MS);
  }
  Object.assign(sim.faults, noFaults());
  await scene.run(25_000);
  for (const player of players) scene.request(player, player.stop());
  await scene.run(8000);
  judge.assertSettled();
  for (const [index, { id }] of players.entries())
    assert.equal(sim.ownersOf(id)[0].resident.speedFactor, 1 + index / 16);
  assert.ok(sim.counts.handovers > 30, `only ${sim.counts.handovers} crossings`);
  const { handovers, takenBack, leasesLost } = sim.counts;
  for (const [name, amount] of Object.entries({ handovers, takenBack, leasesLost, requests: judge.requests }))
    count(name, amount);
}

const totals = { slowestRecoveryMs: 0 };
const count = (name, amount = 1) => (totals[name] = (totals[name] ?? 0) + amount);

function anyUpset({ sim, players, random, anyProcess, replace }) {
  const [process, link] = [anyProcess(), sim.linkOf(players[below(random, PLAYERS)])];
  const upsets = {
    kills: () => [process.kill(), replace()],
    stops: () => [process.stop().finally(() => process.kill()), replace()],
    pauses: () => process.pause(9000 * random()),
    cuts: () => link.cut(),
    stalls: () => link.stall(6000 * random()),
  };
  const name = Object.keys(upsets)[below(random, 300)];
  if (!process || !name) return;
  count(name);
  upsets[name]();
}

/** Every 20 s, kills a process and times how long it is until everyone has a new plan approved. */
async function timedKill({ sim, players, anyProcess, replace, request, run }, step) {
  if (step % 80 !== 40) return;
  const killedAt = sim.clock.now();
  anyProcess().kill();
  void replace();
  count("timedKills");
  const halted = new Set(players);
  const isLate = () => sim.clock.now() - killedAt > RECOVERY_MS;
  const isApproval = ({ time, type, message }) => time > killedAt && type === "plan" && message.id && !message.welcome;
  const move = (player) => {
    const walk = player.moveTo(at(-6, -6));
    request(player, walk);
    void walk.then(({ outcome }) => outcome === "disconnected" && !isLate() && move(player));
  };
  players.forEach(move);
  while (halted.size > 0 && !isLate()) {
    await run(50);
    for (const player of halted) if (sim.linkOf(player).received.slice(-40).some(isApproval)) halted.delete(player);
  }
  assert.deepEqual(
    [...halted].map(({ id }) => id),
    [],
  );
  totals.slowestRecoveryMs = Math.max(totals.slowestRecoveryMs, sim.clock.now() - killedAt);
}

describe("a cluster in chaos", () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    it(`loses and doubles nothing when everything fails now and then, seed ${seed}`, () =>
      play(seed, { busLoss: 0.05, busDelayMs: 80, storeDelayMs: 60, storeFailure: 0.05, roomStartMs: 200 }, anyUpset));

    it(`has everyone moving again within 10 s of each kill, seed ${seed}`, () =>
      play(seed, { busDelayMs: 10, storeDelayMs: 10, roomStartMs: 20 }, timedKill));
  }

  after(() => process.env.CHAOS_SEEDS && console.log(totals));
});
