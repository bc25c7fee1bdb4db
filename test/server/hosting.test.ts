import assert from "node:assert/strict";
import { dirname } from "node:path";
import { getAsOperator, join, logIn, post, recordingLog, servers } from "../support/served.ts";
import { writeFiles } from "../support/tiled-fixtures.ts";

const PAGE = "https://play.example.test";
const FOR_GOOD = "public, max-age=31536000, immutable";

describe("hosting", () => {
  const serve = servers();
  const mapPath = async (server) => `/maps/${(await join(server)).room.mapHash}`;

  it("does not wait, when it stops, for a seat that nobody has taken", async () => {
    const { log, lines } = recordingLog();
    const server = await serve({ log });
    await join(server);
    await post(server, "/matchmake/join/region", await logIn(server));
    await server.close();
    assert.deepEqual(lines, []);
  });

  it("opens the game, and not the monitor, to the listed origins alone", async () => {
    const server = await serve({ allowedOrigins: [PAGE] });
    const map = await mapPath(server);
    const allowed = async (origin) => {
      const headers = { origin };
      const answers = [
        await fetch(`${server.url}/login`, { method: "OPTIONS", headers }),
        await post(server, "/login", {}, headers),
        await post(server, "/matchmake/join/region", {}, headers),
        await fetch(`${server.url}${map}/rooms/0,0`, { headers }),
        await fetch(`${server.url}${map}/images/0`, { headers }),
      ];
      for (const answer of answers) assert.match(answer.headers.get("vary"), /Origin/);
      return new Set(answers.map((answer) => answer.headers.get("access-control-allow-origin")));
    };
    assert.deepEqual([await allowed(PAGE), await allowed(`${PAGE}.evil.test`)], [new Set([PAGE]), new Set([null])]);
    const monitor = await getAsOperator(server, "/monitor/api", { origin: PAGE });
    assert.equal(monitor.headers.get("access-control-allow-origin"), null);
  });

  it("refuses an origin that no browser would send", () =>
    assert.rejects(serve({ allowedOrigins: [`${PAGE}/game`] }), /allowedOrigins.*such as/));

  it("lets the map's files be kept for good, and nothing else", async () => {
    const page = dirname(writeFiles({ "index.html": "", "assets/hero.png": "" }));
    const server = await serve({ page });
    const map = await mapPath(server);
    const caching = async (path) => (await fetch(server.url + path)).headers.get("cache-control");
    for (const file of ["scenery", "rooms/0,0", "regions/0/0", "images/0"])
      assert.equal(await caching(`${map}/${file}`), FOR_GOOD);
    for (const path of ["/", "/assets/hero.png"]) assert.equal(await caching(path), "public, max-age=0");
    for (const path of [`${map}/rooms/9,9`, "/maps/0123456789abcdef/scenery"]) assert.equal(await caching(path), null);
  });

  it("takes a client's address from as many proxies as it is told of, and no further", async () => {
    const server = await serve({ trustProxy: 1, loginsPerMinute: 1 });
    const from = async (chain) => (await post(server, "/login", {}, { "x-forwarded-for": chain })).status;
    const statuses = [await from("127.0.0.2"), await from("127.0.0.3"), await from("127.0.0.4, 127.0.0.2")];
    assert.deepEqual(statuses, [200, 200, 429]);
  });
});
