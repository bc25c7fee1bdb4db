// Judges a simulated cluster from outside: by who could act for what, and by what the players are told.
import assert from "node:assert/strict";
import { assertAt } from "./borderland.ts";
import { gap } from "./route-judge.ts";

export class ClusterJudge {
  requests = 0;
  private readonly sim;
  private readonly players;
  private readonly epochs = new Map();
  private readonly unanswered = new Set();

  constructor(sim, players) {
    this.sim = sim;
    this.players = players;
    for (const player of players) player.on("disconnect", ({ reason }) => (player.lostFor = reason));
  }

  /** Call between any two events. No room or character has two owners, and no epoch two rooms. */
  readonly watch = () => {
    const acting = this.sim.processes.filter(({ isDead, node }) => !isDead && node.host.membership.isHeld);
    const owned = new Set();
    const own = (what) => (owned.has(what) ? assert.fail(`${what} has two owners`) : owned.add(what));
    for (const room of acting.flatMap(({ rooms }) => rooms)) {
      own(room.tract.key);
      for (const { id, epoch } of room.roster.residents.values()) {
        own(id);
        const last = this.epochs.get(id);
        if (last?.epoch === epoch && last.room === room) continue;
        assert.ok(epoch > (last?.epoch ?? 0), `${id} is in epoch ${epoch} after ${last?.epoch}`);
        this.epochs.set(id, { epoch, room });
      }
    }
    return false;
  };

  expectOutcome(player, request) {
    const name = `request ${++this.requests}, by ${player.id}`;
    this.unanswered.add(name);
    void request.then(() => this.unanswered.delete(name));
  }

  /** Call once the faults are over and everyone has stood still for a while. */
  assertSettled() {
    assert.deepEqual([...this.unanswered], []);
    for (const player of this.players) {
      assert.equal(player.lostFor, undefined, `${player.id} was disconnected: ${player.lostFor}`);
      assert.deepEqual(
        this.sim.ownersOf(player.id).map(({ room }) => room.tract.key),
        [player.room.key],
      );
      assertAt(player.pose(), this.sim.truePose(player.id));
      this.assertSees(player);
      this.assertOneOutcomeEach(player);
    }
  }

  private assertSees(player) {
    const seen = new Map([...player.others()].map((other) => [other.id, other.pose()]));
    for (const { id, room } of this.players.filter((other) => other !== player)) {
      const truth = this.sim.truePose(id);
      const isNear =
        room.map === player.room.map &&
        truth.floor === 0 &&
        player.pose().floor === 0 &&
        gap(truth, player.pose()) <= 32;
      if (seen.has(id)) assertAt(seen.get(id), truth);
      else assert.ok(!isNear, `${player.id} does not see ${id}`);
    }
  }

  /** An outcome may be repeated to a new connection, but never contradicted. */
  private assertOneOutcomeEach(player) {
    const outcomes = new Map();
    for (const { type, message } of this.sim.linkOf(player).received) {
      if (type !== "outcome") continue;
      assert.deepEqual(message, outcomes.get(message.id) ?? message);
      outcomes.set(message.id, message);
    }
  }
}
