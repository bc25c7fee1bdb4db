import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { connect } from "footfall/client";
import { listen } from "../../src/server/listen.ts";
import { getAsOperator, until } from "../support/served.ts";
import { filled, tiles, writeFiles, writeMap } from "../support/tiled-fixtures.ts";

const BIN = fileURLToPath(new URL("../../bin/footfall.js", import.meta.url));
const MAP = writeMap([tiles("floor", filled(8, 8).with(0, "########"))]);

describe("footfall serve", () => {
  let child;
  afterEach(() => child.kill("SIGKILL"));

  function start(words, { nodeFlags = [], env = {} } = {}) {
    const data = dirname(writeFiles({ empty: "" }));
    const command = [...nodeFlags, "-C", "footfall-source", BIN, "serve", "--port", "0", "--data", data, ...words];
    child = spawn(process.execPath, command, { env: { ...process.env, FOOTFALL_MONITOR_PASSWORD: "", ...env } });
    const run = { stdout: "", stderr: "", exit: once(child, "close").then(([code]) => code) };
    for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (run[name] += text));
    return run;
  }

  async function failsWith(message, words, options?) {
    const run = start(words, options);
    assert.equal(await run.exit, 1);
    assert.match(run.stderr, message);
    assert.deepEqual([run.stderr.trim().split("\n").length, run.stdout], [1, ""]);
  }

  it("prints its address and password, serves, and says goodbye when interrupted", async () => {
    const run = start([MAP, "--spawn", "3.5,4.5"]);
    const [, url, password] = await until(() => /(http:\/\/127\.0\.0\.1:\d+)\n.*password (\S+)\)/s.exec(run.stdout));
    assert.equal((await getAsOperator({ url }, "/metrics", {}, password)).status, 200);
    const me = await connect(url, { name: "Ada", rejoinMs: 0 });
    assert.deepEqual([me.pose().x, me.pose().z], [3.5, 4.5]);
    const told = new Promise((resolve) => me.once("disconnect", resolve));
    // A terminal signals the whole group, and npm passes the signal on as well.
    child.kill("SIGINT");
    assert.deepEqual(await told, { reason: "shutdown" });
    child.kill("SIGINT");
    assert.equal(await run.exit, 0);
  });

  it("does not print a password that it was given", async () => {
    const run = start([MAP], { env: { FOOTFALL_MONITOR_PASSWORD: "swordfish" } });
    const [url] = await until(() => /http:\S+(?=\/monitor)/.exec(run.stdout));
    assert.equal((await getAsOperator({ url }, "/metrics", {}, "swordfish")).status, 200);
    assert.doesNotMatch(run.stdout + run.stderr, /swordfish/);
  });

  it("names a missing map", () => failsWith(/^footfall: .*nowhere\.tmx/, ["nowhere.tmx"]));

  it("names a map that it cannot serve, and the cause", () =>
    failsWith(/^footfall: .*map\.tmj.*isometric/, [writeMap([tiles("floor", ["."])], { orientation: "isometric" })]));

  it("says that a port is in use", async () => {
    await using occupant = createServer();
    const port = await listen(occupant, 0, "127.0.0.1");
    await failsWith(new RegExp(`^footfall: .*:${port}: the port is in use`), [MAP, "--port", String(port)]);
  });

  it("says that a spawn is outside the map", () => failsWith(/spawn 90,1 is outside/, [MAP, "--spawn", "90,1"]));

  it("names the option that is out of range", async () => {
    await failsWith(/--port.*0 to 65535/, [MAP, "--port", "70000"]);
    await failsWith(/--latency.*0 to 5000/, [MAP, "--latency", "soon"]);
  });

  it("says what to do about an old Node", () => {
    const pretend = 'data:text/javascript,Object.defineProperty(process.versions, "node", { value: "20.11.0" })';
    const message = /^footfall: Node 24 or later is needed, and this is 20\.11\.0\. Install/;
    return failsWith(message, [MAP], { nodeFlags: ["--import", pretend] });
  });
});
