import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { serveCommand } from "../../src/cli/serve.ts";
import { SETTING_NAMES, settingsFrom } from "../../src/server/options.ts";
import { VARIABLES } from "../../src/server/variables.ts";
import { loadYard } from "../support/served.ts";

const quoted = (cell) => [...cell.matchAll(/`([^`]+)`/g)].map(([, text]) => text);

const MANUAL = readFileSync(new URL("../../docs/deployment.md", import.meta.url), "utf8");
const ROWS = [...MANUAL.split("## Settings")[1].matchAll(/^\|(.*?)\|(.*?)\|(.*?)\|/gm)]
  .map(([, options, sources, byDefault]) => ({
    options: quoted(options),
    sources: quoted(sources),
    byDefault: byDefault.trim(),
  }))
  .slice(2);

describe("the server's settings", () => {
  let world;
  before(async () => {
    world = await loadYard();
  });

  it("are each in the manual's table, which has no others", () => {
    const { search } = settingsFrom({ world, search: { threads: 1 } }, {});
    const inCode = SETTING_NAMES.flatMap((name) =>
      name === "search" ? Object.keys(search).map((key) => `search.${key}`) : name,
    );
    assert.deepEqual(ROWS.flatMap(({ options }) => options).sort(), inCode.sort());
  });

  it("have the flags and variables that the table gives", () => {
    const listed = ROWS.flatMap(({ options, sources }) => sources.map((source) => [source, options[0]]));
    assert.deepEqual(
      listed.flatMap(([source]) => (source.startsWith("--") ? source : [])).sort(),
      serveCommand()
        .options.map(({ long }) => long)
        .sort(),
    );
    assert.deepEqual(
      listed.filter(([source]) => !source.startsWith("--")).sort(),
      Object.entries(VARIABLES)
        .map(([option, { name }]) => [name, option])
        .sort(),
    );
  });

  it("have the defaults that the table gives", () => {
    const settings = settingsFrom({ world }, {});
    const plain = ROWS.map(({ options: [name = ""], byDefault }) => {
      const value = name.split(".").reduce((within, key) => within[key], settings);
      return { name, value, listed: byDefault.replaceAll("`", "").split(" ")[0] };
    }).filter(({ value }) => ["number", "string"].includes(typeof value));
    assert.ok(plain.length > 10);
    for (const { name, value, listed } of plain) assert.equal(`${name} ${listed}`, `${name} ${value}`);
  });

  it("come from a variable unless there is an option", () => {
    const environment = {
      FOOTFALL_LOG: "warn",
      FOOTFALL_TRUST_PROXY: "2",
      FOOTFALL_ALLOWED_ORIGINS: "http://a, http://b,",
      REDIS_URL: "",
    };
    const { log, trustProxy, allowedOrigins, redisUrl } = settingsFrom({ world, trustProxy: 0 }, environment);
    assert.deepEqual([log, trustProxy, allowedOrigins, redisUrl], ["warn", 0, ["http://a", "http://b"], undefined]);
  });

  it("are refused all at once, each by the name that it was given under, and without its value", () => {
    const environment = { FOOTFALL_SECRET: "hush", DATABASE_URL: "mysql://me:hush@host/game", FOOTFALL_LOG: "loud" };
    assert.throws(
      () => settingsFrom({ world, tickMs: 0, search: { threads: 0.5 }, maxPlayer: 3 }, environment),
      ({ message }) => {
        for (const name of [...Object.keys(environment), "tickMs", "search.threads", "maxPlayer"])
          assert.match(message, new RegExp(name));
        return !message.includes("hush");
      },
    );
  });

  it("are each checked for their type", () => {
    for (const name of SETTING_NAMES)
      assert.throws(() => settingsFrom({ world, [name]: Number.NaN }, {}), new RegExp(name));
  });
});
