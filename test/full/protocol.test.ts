import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { stanceAt } from "../../src/movement/plan.ts";
import { STEPS_PER_RADIAN, travelMs } from "../../src/movement/precision.ts";
import { Close } from "../../src/protocol/messages.ts";
import { encodePlan } from "../../src/protocol/plan-codec.ts";
import { CharacterState } from "../../src/protocol/state.ts";
import { MESSAGE_SHAPES } from "../../src/rooms/message-shapes.ts";
import { distance, wrapAngle } from "../../src/world/geometry.ts";
import { CHECKOUT, codeBlocks, newFolder, run, save } from "../support/installs.ts";
import { joinStock, servers, until } from "../support/served.ts";
import { filled, loadLayers, object, objects, tiles } from "../support/tiled-fixtures.ts";

const PAGE = "docs/protocol.md";

const steps = (min, max, perUnit = 1) => fc.integer({ min, max }).map((count) => count / perUnit);
/** Often the same, so that what the encoding leaves out is tried as much as what it writes. */
const often = (value, other) => fc.oneof(fc.constant(value), other);
const coordinate = steps(-200_000, 200_000, 1000);
const angle = often(0, steps(-2048, 2048, STEPS_PER_RADIAN));
const speed = often(3, steps(1, 2000, 100));
const spot = { x: coordinate, z: coordinate, surface: often(0, steps(0, 90)), floor: often(0, steps(-25, 25)) };
const stance = fc.record({ ...spot, heading: angle, speed });
const move = fc.record({
  ...spot,
  heading: angle,
  turn: angle,
  startSpeed: speed,
  endSpeed: speed,
  ms: often(0, steps(1, 9000)),
});

describe("the protocol page", () => {
  const serve = servers();
  let [folder, play, decodePlan, poseAt] = [];

  before(async () => {
    folder = newFolder();
    save(folder, "package.json", '{ "type": "module" }');
    symlinkSync(join(CHECKOUT, "node_modules"), join(folder, "node_modules"));
    for (const { file, code } of codeBlocks(PAGE)) save(folder, file, code);
    ({ play } = await import(join(folder, "client.js")));
    ({ decodePlan, poseAt } = await import(join(folder, "plan.js")));
  });

  /** A wall stands between the spawn and the border at x = 128. */
  async function serveBorder() {
    const rows = filled(160, 8).map((row, z) => (z < 4 ? `${row.slice(0, 126)}#${row.slice(127)}` : row));
    const world = await loadLayers([tiles("floor", rows), objects("marks", [object("spawn", "spawn", [121.5, 2.5])])]);
    return serve({ world });
  }

  it("has an example that joins and moves", async () => {
    const { url } = await serveBorder();
    assert.match(await run(`${process.execPath} walk.js ${url}`, folder), /^arrived at 124\.5, 2\.5 in \S+\/0,0$/m);
  });

  it("has a client that crosses a border, and is where the server says all the way", async () => {
    const server = await serveBorder();
    const [me, watcher] = [await play(server.url, "Ada"), await play(server.url, "Bob")];
    try {
      const rooms = new Set();
      let [ending, samples] = [undefined, 0];
      void me.request("move", { x: 137.5, z: 1.5, sprint: true }).then((outcome) => (ending = outcome));
      await until(() => watcher.poseOf(me.id)?.x > 121.6);
      await until(async () => {
        const { pose } = await server.character(me.id);
        // A pause in this process between the two readings would pass for an error.
        if (distance(pose, me.pose()) < 0.1 && distance(pose, watcher.poseOf(me.id)) < 0.1) samples++;
        else samples -= 9;
        rooms.add(me.room().key.split("/")[1]);
        return ending;
      });
      assert.ok(samples > 0, "more than a tenth of the poses were off");
      assert.deepEqual([ending.outcome, ending.pose.x, ending.pose.z], ["arrived", 137.5, 1.5]);
      assert.deepEqual([...rooms], ["0,0", "1,0"]);
      assert.equal((await me.request("move", { x: 137.5, z: 2.5 })).outcome, "arrived");
    } finally {
      await Promise.all([me.leave(), watcher.leave()]);
    }
  });

  it("plays any plan back as the server does", () => {
    const property = fc.property(stance, fc.array(move), steps(-10, 110, 100), (first, moves, share) => {
      const start = { ...first, time: Date.UTC(2030, 0, 1) };
      let last = { to: start, endTime: start.time };
      const segments = moves.map(({ x, z, ms, ...rest }) => {
        const duration = ms || travelMs(last.to, { x, z }, rest.startSpeed, rest.endSpeed) || 1;
        last = { ...rest, from: last.to, to: { x, z }, startTime: last.endTime, endTime: last.endTime + duration };
        return last;
      });
      const anchor = { x: 3.125, z: -7, time: start.time + 1234 };
      const time = start.time + share * (last.endTime - start.time);
      const expected = stanceAt({ start, segments }, time);
      const actual = poseAt(decodePlan({ ...anchor, plan: encodePlan({ start, segments }, anchor) }), time);
      assert.ok(distance(actual, expected) < 1e-6 && Math.abs(wrapAngle(actual.heading - expected.heading)) < 1e-6);
      assert.deepEqual([actual.surface, actual.floor], [expected.surface, expected.floor]);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it("has a row for every request, close code and field of the state", () => {
    const firstCells = readFileSync(join(CHECKOUT, PAGE), "utf8")
      .match(/^\|[^|]+/gm)
      .join(" ");
    const fields = Object.keys(CharacterState[Symbol.metadata]).map(
      (index) => CharacterState[Symbol.metadata][index].name,
    );
    assert.ok(fields.includes("plan"));
    const names = [...Object.keys(MESSAGE_SHAPES), ...fields].map((name) => `\`${name}\``);
    const missing = [...names, ...Object.values(Close)].filter((name) => !firstCells.includes(name));
    assert.deepEqual(missing, []);
  });

  it("is right about where a room's file is and how its cells are packed", async () => {
    const server = await serveBorder();
    const [{ key, mapHash }] = (await joinStock(server)).received("room");
    const response = await fetch(`${server.url}/maps/${mapHash}/rooms/${encodeURIComponent(key.split("/")[1])}`);
    const file = Buffer.from(await response.arrayBuffer());
    // After the key come 0xc8 and a length of two bytes.
    const extension = file.subarray(file.indexOf("cells") + "cells".length + 3);
    assert.deepEqual([...extension.subarray(0, 2)], [116, 1]);
    assert.deepEqual([...extension.subarray(2 + 125, 2 + 128)], [0, 2, 0]);
  });
});
