import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join as joinPath } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PROTOCOL_VERSION as protocol } from "../../src/protocol/messages.ts";
import { Store } from "../../src/storage/store.ts";
import { getAsOperator, join, joinStock, logIn, post, servers, until } from "../support/served.ts";
import { filled, loadLayers, object, objects, tiles } from "../support/tiled-fixtures.ts";

const EAST = { x: 200.5, z: 4.5 };
const twoRegions = () =>
  loadLayers([tiles("floor", filled(256, 8)), objects("marks", [object("spawn", "spawn", [126.5, 4.5])])]);

async function ask(server, { token }, more = {}) {
  const response = await post(server, "/matchmake/join/region", { token, ...more });
  return { status: response.status, ...(await response.json()) };
}

describe("the login queue", function () {
  this.timeout(20_000);
  const serve = servers();

  it("gives places in order past the cap, counting seats that are not taken yet", async () => {
    const server = await serve({ maxPlayers: 2 });
    const answers = [];
    for (const name of "abcd") answers.push(await ask(server, await logIn(server, name)));
    assert.deepEqual(
      answers.map(({ status, place }) => [status, place]),
      [
        [200, undefined],
        [200, undefined],
        [503, 1],
        [503, 2],
      ],
    );
    assert.match(answers[3].error, /number 2 in the queue/);
    assert.ok(answers[3].retryMs > answers[2].retryMs);
    assert.match(await (await getAsOperator(server, "/metrics")).text(), /^footfall_logins_waiting 2$/m);
  });

  it("lets in no more than the cap of a crowd that comes at once", async () => {
    const server = await serve({ maxPlayers: 10 });
    const logins = await Promise.all(Array.from({ length: 40 }, () => logIn(server)));
    const answers = await Promise.all(logins.map((login) => ask(server, login)));
    assert.deepEqual(
      answers.flatMap(({ place }) => place ?? []).sort((a, b) => a - b),
      Array.from({ length: 30 }, (_, index) => index + 1),
    );
  });

  it("keeps a freed space for the first in line, whoever asks first", async () => {
    const server = await serve({ maxPlayers: 1 });
    const ada = await join(server);
    const [first, second] = [await logIn(server), await logIn(server)];
    await ask(server, first);
    await ask(server, second);
    await ada.leave();
    await until(async () => (await ask(server, second)).place === 1);
    assert.equal((await ask(server, first)).status, 200);
  });

  it("has connect wait, telling the place, until there is space or it is given up", async () => {
    const server = await serve({ maxPlayers: 1 });
    const ada = await join(server);
    const places = [];
    const waiting = join(server, "Bo", { onQueue: (place) => places.push(place) });
    await until(() => places.length > 1);
    const quit = new AbortController();
    const onQueue = (place) => quit.abort(new Error(`${place} is too far back`));
    await assert.rejects(join(server, "Cy", { signal: quit.signal, onQueue }), /2 is too far back/);
    await ada.leave();
    assert.equal((await server.character((await waiting).id)).name, "Bo");
    assert.deepEqual(new Set(places), new Set([1]));
  });

  it("answers those who ask again with no query, and outside the address's limit", async () => {
    const server = await serve({ maxPlayers: 1, loginsPerMinute: 2 });
    const ada = await join(server);
    const bo = await logIn(server);
    await ask(server, bo);
    await until(async () => (await ask(server, { token: "none" })).status === 429);
    const { access, character } = Store.prototype;
    const refuse = () => assert.fail("the database was asked");
    Object.assign(Store.prototype, { access: refuse, character: refuse });
    try {
      for (let count = 0; count < 30; count++) assert.equal((await ask(server, bo)).place, 1);
    } finally {
      Object.assign(Store.prototype, { access, character });
    }
    await ada.leave();
    await until(async () => (await ask(server, bo)).status === 200);
  });

  it("refuses someone who was banned while waiting", async () => {
    const server = await serve({ maxPlayers: 1 });
    const ada = await join(server);
    const bo = await logIn(server);
    await ask(server, bo);
    await server.ban(bo.id);
    await ada.leave();
    await until(async () => (await ask(server, bo)).status === 401);
  });

  it("holds up neither those bound elsewhere nor those who walk in, when the spawn is crowded", async () => {
    const server = await serve({ world: await twoRegions(), crowdedAbove: 1 });
    const ada = await join(server);
    await server.teleport(ada.id, EAST);
    await ada.leave();
    await join(server, "Bo");
    assert.equal((await ask(server, await logIn(server))).place, 1);

    const back = await join(server, "Ada", { token: ada.token });
    await server.teleport(ada.id, { x: 129.5, z: 4.5 });
    await server.setSpeed(ada.id, 4);
    assert.equal((await back.moveTo({ x: 116.5, z: 4.5 }, { sprint: true })).outcome, "arrived");
    assert.match((await server.character(ada.id)).room, /\/0,0$/);
  });

  it("never queues a second login or a dropped link, but takes nobody's word for having played", async () => {
    const server = await serve({ maxPlayers: 1 });
    const ada = await joinStock(server);
    assert.equal((await ask(server, await logIn(server), { protocol, resumes: Date.now() })).place, 1);
    assert.equal((await ask(server, ada)).status, 200);
    ada.room.connection.close(4102);
    await until(() => ada.closeCode);
    assert.equal((await ask(server, ada, { protocol, resumes: ada.received("plan")[0].welcome.login })).status, 200);
  });

  it("lets everyone back in after a restart, even with a lower cap", async () => {
    const data = await mkdtemp(joinPath(tmpdir(), "footfall-queue-"));
    const { port, url } = await serve({ data });
    const options = { rejoinMs: 10_000, onQueue: () => assert.fail("a player was queued") };
    const players = await Promise.all(["Ada", "Bo", "Cy"].map((name) => join({ url }, name, options)));
    await sleep(50);
    const server = await serve({ data, port, maxPlayers: 1 });
    for (const { id } of players) await until(() => server.character(id));
    assert.equal((await ask(server, await logIn(server))).place, 1);
    await Promise.all(players.map((player) => player.leave()));
    await server.close();
    await rm(data, { recursive: true });
  });

  it("is lifted for a load test", async () => {
    const server = await serve({ maxPlayers: 1, crowdedAbove: 1, loadTest: true });
    for (const name of "abc") assert.equal((await ask(server, await logIn(server, name))).status, 200);
  });
});
