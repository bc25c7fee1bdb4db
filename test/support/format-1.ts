// Data of the first released format, and what a server must find in it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { connect } from "footfall/client";
import { until } from "./served.ts";
import { temporaryFolder } from "./services.ts";

const read = (name) => readFileSync(new URL(`../storage/format-1/${name}`, import.meta.url), "utf8");
const TOKENS = JSON.parse(read("tokens.json"));

/** It runs on SQLite and on PostgreSQL. */
export const FORMAT_1_SQL = read("data.sql");
export const FORMAT_1_GAME = {
  fields: { synced: { health: 100 }, private: { coins: 10, bag: [] } },
  actions: { wish: { cooldownMs: 1e13, run() {} } },
};

export function format1Folder() {
  const data = temporaryFolder();
  using file = new DatabaseSync(join(data, "footfall.sqlite"));
  file.exec(FORMAT_1_SQL);
  return data;
}

export async function assertHasFormat1Data(server) {
  const ada = await connect(server.url, { token: TOKENS.playing, rejoinMs: 0 });
  const { name, pose, fields } = await server.character(ada.id);
  assert.deepEqual([name, pose.x, pose.z], ["Ada 🐎", 20.5, 9.25]);
  assert.deepEqual(fields, { health: 61, coins: 17, bag: ["rope", { gems: 2 }] });
  assert.equal((await ada.act("wish")).reason, "too-soon");
  void ada.moveTo({ x: 20.5, z: 30 });
  await until(() => ada.pose().speed > 4.4);

  await assert.rejects(connect(server.url, { token: TOKENS.banned }), /banned/);
  await assert.rejects(connect(server.url, { token: TOKENS.revoked }), /revoked/);
  assert.equal((await server.find("o'b"))[0].fields.coins, 3);
  server.spawn({ id: "guard", name: "Guard", at: { x: 9.5, z: 9.5 }, saved: true });
  assert.equal((await until(() => server.character("guard"))).fields.health, 5);

  assert.equal(server.world.terrain.door("gate").open, true);
  assert.equal(server.world.route({ x: 30.5, z: 8.5 }, { x: 30.5, z: 10.5 }).outcome, "partial");
  assert.equal(server.world.route({ x: 38, z: 21 }, { x: 41, z: 21 }).points.at(-1).y, 0.5);
  await ada.leave();
}
