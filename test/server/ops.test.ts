import assert from "node:assert/strict";
import { PNG } from "pngjs";
import { MAX_TRAIL_ENTRIES } from "../../src/rooms/trail.ts";
import { MAX_PICTURE_SIDE, pictureOf } from "../../src/server/ops/picture.ts";
import { getAsOperator, join, joinStock, PASSWORD, post, SPAWN, servers, until } from "../support/served.ts";
import { filled, loadLayers, object, objects, tiles } from "../support/tiled-fixtures.ts";

const AUTHORIZATION = { authorization: `Basic ${btoa(`anyone:${PASSWORD}`)}` };
const OWN_PAGE = { "x-footfall-operator": "yes" };

const read = async (server, path, query = {}) =>
  (await getAsOperator(server, `/ops/api/${path}?${new URLSearchParams(query)}`)).json();
const take = (server, measure, id, headers = { ...AUTHORIZATION, ...OWN_PAGE }) =>
  post(server, `/ops/api/${measure}?${new URLSearchParams({ id })}`, {}, headers);
const trailOf = async (server, { id }) =>
  (await read(server, "player", { id })).trail.map(({ what, detail }) => `${what} ${detail}`.trim()).reverse();

/** Two regions. A wall at x = 150 cuts off the east. */
const loadStrip = () =>
  loadLayers([
    tiles(
      "floor",
      filled(256, 8).map((row) => `${row.slice(0, 150)}#${row.slice(151)}`),
    ),
    objects("marks", [object("spawn", "spawn", [SPAWN.x, SPAWN.z])]),
  ]);

describe("the operator's API", function () {
  this.timeout(20_000);
  const serve = servers();

  it("is behind the password, with its page", async () => {
    const server = await serve();
    const { id } = await join(server);
    const reads = ["maps", "picture", "census", "bans", "players", "player"].map((path) => `/ops/api/${path}`);
    for (const path of ["/ops", "/ops/", ...reads])
      assert.equal((await getAsOperator(server, path, {}, "wrong")).status, 401, path);
    for (const measure of ["unstick", "kick", "ban", "unban"])
      assert.equal((await take(server, measure, id, OWN_PAGE)).status, 401, measure);
  });

  it("cannot be set off, read or framed by another site, even one that may play", async () => {
    const origin = "https://play.example.com";
    const server = await serve({ allowedOrigins: [origin] });
    const { id } = await join(server);
    assert.equal((await take(server, "ban", id, AUTHORIZATION)).status, 403);
    assert.equal((await getAsOperator(server, `/ops/api/ban?id=${id}`, OWN_PAGE)).status, 404);
    const preflight = await fetch(`${server.url}/ops/api/ban`, { method: "OPTIONS", headers: { origin } });
    const bans = await getAsOperator(server, "/ops/api/bans", { origin });
    for (const { headers } of [preflight, bans]) assert.equal(headers.get("access-control-allow-origin"), null);
    assert.match(bans.headers.get("content-security-policy"), /frame-ancestors 'none'/);
    assert.deepEqual(await bans.json(), []);
  });

  it("counts each running room's players, under the id that the monitor knows it by", async () => {
    const server = await serve({ maxPlayers: 2 });
    await Promise.all([join(server), join(server)]);
    await post(server, "/matchmake/join/region", await (await post(server, "/login", {})).json());
    const { rooms, queued } = await until(async () =>
      (await read(server, "census")).processes.find(({ rooms }) => rooms.length > 0),
    );
    const listed = await (await getAsOperator(server, "/monitor/api")).json();
    assert.deepEqual(
      rooms.map(({ key, roomId, players, dots }) => [key, roomId, players, dots.length]),
      listed.rooms.map(({ metadata, roomId }) => [metadata.key, roomId, 2, 2]),
    );
    assert.deepEqual([rooms.length, queued], [1, 1]);
    assert.ok(rooms[0].tickMs > 0);
  });

  it("pictures a map's walls, and keeps a huge map's picture small", async () => {
    const server = await serve();
    const [{ name, bounds }] = await read(server, "maps");
    const response = await getAsOperator(server, `/ops/api/picture?map=${name}`);
    const { width, height, data } = PNG.sync.read(Buffer.from(await response.arrayBuffer()));
    const colorAt = (x, z) => data.readUInt32BE(4 * (z * width + x));
    assert.deepEqual([width, height], [bounds.width, bounds.depth]);
    assert.notEqual(colorAt(1, 3), colorAt(1, 2));
    assert.equal(colorAt(1, 4), colorAt(1, 2));
    const huge = { x: 0, z: 0, width: 4096, depth: 2048, cells: new Uint8Array(4096 * 2048) };
    const small = PNG.sync.read(await pictureOf(huge));
    assert.deepEqual([small.width, small.height], [MAX_PICTURE_SIDE, MAX_PICTURE_SIDE / 2]);
  });

  it("finds players by the start of their name or by id, in the game or not", async () => {
    const server = await serve();
    const [, adam, bo] = await Promise.all(["Ada", "Adam", "Bo"].map((name) => join(server, name)));
    await adam.leave();
    await until(async () => !(await server.character(adam.id)));
    const find = async (find) => (await read(server, "players", { find })).map(({ name, room }) => [name, !!room]);
    assert.deepEqual(await find("aDa"), [
      ["Ada", true],
      ["Adam", false],
    ]);
    assert.deepEqual(await find(bo.id), [["Bo", true]]);
    assert.deepEqual(await find("nobody"), []);
  });

  it("keeps a trail of requests, outcomes and crossings that follows the character", async () => {
    const server = await serve({ world: await loadStrip(), spawn: { x: 126.5, z: 4.5 } });
    const ada = await join(server);
    const { name } = server.world;
    await ada.travelTo("nowhere");
    await ada.act("dance");
    await ada.moveTo({ x: 137.5, z: 4.5 }, { sprint: true });
    assert.deepEqual(await trailOf(server, ada), [
      `joined ${name}/0,0`,
      "travel nowhere",
      "rejected unknown-place",
      "act dance",
      "refused unknown-action",
      "move 137.5, 4.5",
      `entered ${name}/1,0`,
      "arrived",
    ]);
  });

  it("bounds the trail, and counts a run of directions as one entry", async () => {
    const server = await serve();
    const ada = await joinStock(server);
    for (let id = 1; id <= 50; id++) ada.room.send("travel", { id, place: "x".repeat(200) });
    for (const id of [51, 52, 52, 53]) ada.room.send("steer", { id, forward: 1 });
    ada.room.send("move", { id: 54, x: Number.NaN, z: 1 });
    ada.room.send("stop", { id: 55 });
    await ada.outcomeOf(55);
    const trail = await trailOf(server, ada);
    assert.ok(trail.length <= MAX_TRAIL_ENTRIES && trail.every((line) => line.length < 40));
    assert.deepEqual(trail.slice(-5), ["steer 3 directions", "move ?, 1", "rejected invalid-goal", "stop", "stopped"]);
  });

  it("unsticks a player to the nearest spot of the main area, or to the spawn if that is far", async () => {
    const server = await serve({ world: await loadStrip() });
    const { id } = await join(server);
    for (const [stuckX, freedX] of [
      [160, 149.7],
      [250, SPAWN.x],
    ]) {
      await server.teleport(id, { x: stuckX, z: SPAWN.z });
      assert.equal((await take(server, "unstick", id)).status, 204);
      const { x, z } = await read(server, "player", { id });
      assert.ok(Math.hypot(x - freedX, z - SPAWN.z) < 0.3, `at ${x}, ${z}`);
    }
  });

  it("kicks, bans and unbans", async () => {
    const server = await serve();
    const ada = await join(server);
    const { id, token } = ada;
    const removed = new Promise((resolve) => ada.once("disconnect", resolve));
    await take(server, "kick", id);
    assert.equal((await removed).reason, "kicked");
    await join(server, "", { token });

    await take(server, "ban", id);
    await assert.rejects(join(server, "", { token }), /banned/);
    assert.deepEqual(await read(server, "bans"), [{ id, name: "Ada" }]);
    const { isBanned, room } = await read(server, "player", { id });
    assert.deepEqual([isBanned, room], [true, undefined]);
    assert.equal((await take(server, "unstick", id)).status, 409);

    await take(server, "unban", id);
    assert.deepEqual(await read(server, "bans"), []);
    assert.equal((await join(server, "", { token })).id, id);
  });

  it("names what is wrong with a bad request", async () => {
    const server = await serve();
    assert.match((await read(server, "player", { id: "ghost" })).error, /No player has the id "ghost"/);
    assert.match((await read(server, "picture", { map: "moon" })).error, /no map named "moon"/);
    assert.match((await read(server, "players")).error, /Expected one name or id/);
    assert.equal((await take(server, "ban", "ghost")).status, 404);
  });
});
