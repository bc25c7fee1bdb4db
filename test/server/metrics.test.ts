import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { BEHIND_WALL, getAsOperator, join, servers, until } from "../support/served.ts";

const MANUAL = readFileSync(new URL("../../docs/operations.md", import.meta.url), "utf8");

const scrape = async (server) => (await getAsOperator(server, "/metrics")).text();

async function reading(server, series) {
  const line = (await scrape(server)).split("\n").find((each) => each.startsWith(`footfall_${series} `));
  return Number(line?.split(" ")[1]);
}

describe("what operators are told", () => {
  const serve = servers();

  it("has the metrics that the manual lists, and no others", async () => {
    const names = (text) => [...new Set(text.match(/(?<=# TYPE |`)footfall_\w+/g))].sort();
    assert.deepEqual(names(await scrape(await serve())), names(MANUAL));
  });

  it("counts each outcome once by its reason, however often it is read, and times ticks and answers", async () => {
    const server = await serve();
    const me = await join(server);
    await me.moveTo(BEHIND_WALL, { sprint: true });
    for (const x of [-5, 500]) await me.moveTo({ x, z: 2 });
    assert.equal(await reading(server, 'outcomes_total{outcome="arrived",reason=""}'), 1);
    assert.equal(await reading(server, 'outcomes_total{outcome="rejected",reason="invalid-goal"}'), 2);
    assert.equal(await reading(server, "answer_seconds_count"), 1);
    assert.ok((await reading(server, "tick_seconds_sum")) > 0);
    assert.equal(await reading(server, "players"), 1);
  });

  it("counts the bytes of open connections, and keeps them when those close", async () => {
    const server = await serve({ actions: { ask: { run: () => "x".repeat(400_000) } } });
    const me = await join(server);
    const bytes = (direction) => reading(server, `bytes_total{direction="${direction}"}`);
    const before = await bytes("sent");
    await me.act("ask");
    const [sent, received] = [await bytes("sent"), await bytes("received")];
    assert.ok(sent - before > 400_000 && sent - before < 500_000 && received > 0 && received < 100_000);
    await me.leave();
    await until(async () => (await reading(server, "players")) === 0);
    assert.ok((await bytes("sent")) > sent && (await bytes("sent")) < sent + 400_000);
  });

  it("tells anyone that it is alive and ready", async () => {
    const { url } = await serve();
    const [alive, ready] = [await fetch(`${url}/healthz`), await fetch(`${url}/readyz`)];
    assert.deepEqual([alive.status, ready.status, await ready.json()], [200, 200, { failing: [] }]);
  });
});
