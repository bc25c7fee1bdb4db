import assert from "node:assert/strict";
import { getAsOperator, logIn, post, until } from "../support/served.ts";
import { clusters } from "../support/server-process.ts";

const WEST = { x: 120, z: 120 };
const EAST = { x: 136, z: 120 };

const read = async (server, path) => (await getAsOperator(server, `/ops/api/${path}`)).json();
const placeOf = async (server, { token }) =>
  (await (await post(server, "/matchmake/join/region", { token })).json()).place;

describe("operating a cluster", function () {
  this.timeout(90_000);
  const newCluster = clusters();

  it("shares one queue and one census, and lets a dead process's players into a full one", async () => {
    const cluster = await newCluster();
    const options = { maxPlayers: 1, spawn: WEST };
    const [west, east] = await cluster.start(options, options);
    await cluster.assign(west, "0,0");
    await cluster.assign(east, "1,0");
    const ada = await cluster.join(west, EAST);
    await cluster.join(east);
    const [first, second] = [await logIn(west), await logIn(east)];
    const places = [];
    for (const [server, login] of [
      [east, first],
      [west, second],
      [west, first],
      [east, second],
    ])
      places.push(await placeOf(server, login));
    assert.deepEqual(places, [1, 2, 1, 2]);

    const peopled = async () =>
      (await read(west, "census")).processes.flatMap(({ id, rooms }) =>
        rooms.filter(({ players }) => players === 1).map(({ key }) => `${key} ${id}`),
      );
    await until(async () => (await peopled()).length === 2);
    assert.deepEqual((await peopled()).sort(), [`world/0,0 ${west.id}`, `world/1,0 ${east.id}`]);
    const { trail } = await read(west, `player?id=${ada.id}`);
    assert.deepEqual(
      trail.map(({ detail }) => detail),
      ["world/1,0", "world/0,0"],
    );

    ada.on("queued", () => assert.fail("a player was queued"));
    const back = new Promise((resolve) => ada.once("reconnected", resolve));
    east.child.kill("SIGKILL");
    assert.deepEqual((await read(west, "census")).silent, [east.id]);
    await back;
    assert.equal(await west.metric("footfall_players"), 2);
  });
});
