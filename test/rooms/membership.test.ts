import assert from "node:assert/strict";
import { FakeClock } from "../../sim/cluster/fake-clock.ts";
import { simulate } from "../../sim/cluster/simulation.ts";
import { Membership } from "../../src/rooms/membership.ts";
import { migrate } from "../../src/storage/migrations.ts";
import { Sqlite } from "../../src/storage/sqlite.ts";
import { Store } from "../../src/storage/store.ts";
import { borderland, NORTH_WEST, processOf, runUntil } from "../support/borderland.ts";

describe("a cluster's members", () => {
  it("are never of two builds, though both join at the same moment", async () => {
    const database = new Sqlite(":memory:");
    await migrate(database);
    const options = { store: new Store(database), clock: new FakeClock(), leaseMs: 5000, onError: assert.ifError };
    const join = (build) =>
      new Membership({ ...options, build }, { id: build, players: () => 0, onRenewed() {} }).join();
    await assert.rejects(Promise.all([join("old"), join("new")]), /cannot work with it/);
  });

  it("keep a room that has started again when the release of its last start lands late", async () => {
    const sim = await simulate(borderland(), { processes: 2, roomIdleMs: 0 });
    const me = await sim.join("me");
    const { host } = processOf(sim, NORTH_WEST).node;
    const query = sim.database.query.bind(sim.database);
    let land;
    sim.database.query = (sql, values) => {
      if (!sql.startsWith("DELETE FROM rooms")) return query(sql, values);
      land = () => query(sql, values);
      return Promise.reject(sim.fault());
    };
    await sim.until(me.leave());
    await runUntil(sim, () => land !== undefined);
    await sim.join("me");
    await land();
    assert.ok(host.rooms.has(NORTH_WEST));
    assert.equal(await host.store.claimRoom(NORTH_WEST, "another"), host.membership.id);
  });
});
