import assert from "node:assert/strict";
import { Postgres } from "../../src/storage/postgres.ts";
import { logIn, post } from "../support/served.ts";
import { Deployment, startProcess } from "../support/server-process.ts";
import { startPostgres } from "../support/services.ts";
import { storeContract } from "../support/store-contract.ts";

describe("PostgreSQL", function () {
  this.timeout(60_000);
  let postgres;
  before(async () => {
    postgres = await startPostgres();
  });
  after(() => postgres?.stop());

  describe("as the store", () =>
    storeContract(async () => {
      const url = await postgres.newDatabase();
      return () => new Postgres(url);
    }));

  it("is set up by processes that start at the same moment, which then honour each other's tokens", async () => {
    const cluster = await Deployment.onRedisAnd(postgres);
    try {
      cluster.processes = await Promise.all([1, 2, 3].map(() => startProcess(cluster.services)));
      const { token } = await logIn(cluster.processes[0]);
      for (const server of cluster.processes) assert.equal((await post(server, "/login", { token })).status, 200);
    } finally {
      await cluster.stop();
    }
  });

  it("fails a transaction whose connection is lost, and nothing more", async () => {
    const database = new Postgres(await postgres.newDatabase());
    await assert.rejects(database.exclusively([{ sql: "SELECT pg_terminate_backend(pg_backend_pid())" }]), /terminat/);
    assert.deepEqual(await database.query("SELECT 1 AS one"), [{ one: 1 }]);
    await database.close();
  });
});
