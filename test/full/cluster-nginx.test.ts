import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:https";
import { getCACertificates, setDefaultCACertificates } from "node:tls";
import { getAsOperator, post, until } from "../support/served.ts";
import { Deployment } from "../support/server-process.ts";
import { freePort, startNginx, startPostgres } from "../support/services.ts";

const LOGINS_PER_MINUTE = 10;

describe("two processes behind the shipped nginx configuration", () => {
  const trusted = getCACertificates();
  let postgres;
  let cluster;
  let nginx;
  let west;
  let east;

  before(async function () {
    this.timeout(60_000);
    postgres = await startPostgres();
    cluster = await Deployment.onRedisAnd(postgres);
    const port = await freePort();
    const behind = (path) => ({
      publicAddress: `127.0.0.1:${port}/${path}`,
      trustProxy: 1,
      loginsPerMinute: LOGINS_PER_MINUTE,
    });
    [west, east] = await cluster.start(behind("p1"), behind("p2"));
    await cluster.assign(west, "0,0");
    await cluster.assign(east, "1,0");
    nginx = await startNginx(port, [west.port, east.port]);
    setDefaultCACertificates([nginx.certificate]);
  });
  after(async () => {
    setDefaultCACertificates(trusted);
    await cluster?.stop();
    await Promise.all([nginx?.stop(), postgres?.stop()]);
  });

  it("let a player cross from one to the other over wss", async () => {
    const me = await cluster.join(nginx, { x: 126, z: 120 }, { rejoinMs: 0 });
    const sockets = () => [...me.connection.links.keys()].map(({ room }) => room.connection.url);
    assert.match(sockets()[0], /^wss:\/\/127\.0\.0\.1:\d+\/p1\//);
    assert.equal((await me.moveTo({ x: 136, z: 120 }, { sprint: true })).outcome, "arrived");
    assert.match(sockets().at(-1), /^wss:\/\/127\.0\.0\.1:\d+\/p2\//);
    assert.deepEqual([await west.metric("footfall_players"), await east.metric("footfall_players")], [0, 1]);
    await me.leave();
  });

  it("serve the page, whose scripts can be kept for good", async () => {
    const page = await fetch(nginx.url);
    const script = await fetch(new URL(/src="(.*\.js)"/.exec(await page.text())[1], nginx.url));
    assert.deepEqual(
      [page, script].map(({ headers }) => headers.get("cache-control")),
      ["public, max-age=0", "public, max-age=31536000, immutable"],
    );
  });

  it("let the monitor's page call on a room", async () => {
    const [{ roomId }] = (await (await getAsOperator(nginx, "/monitor/api")).json()).rooms;
    const call = `/monitor/api/room/call?roomId=${roomId}&method=getAvailableData&args=[]`;
    assert.equal((await getAsOperator(nginx, call, { referer: `${nginx.url}/monitor/` })).status, 200);
  });

  it("count logins by the client's own address, whatever it claims", async () => {
    const logInFrom = async (localAddress, claimed) => {
      const options = { method: "POST", localAddress, agent: false, headers: { "x-forwarded-for": claimed } };
      const [response] = await once(request(`${nginx.url}/p1/login`, options).end(), "response");
      return response.resume().statusCode;
    };
    for (let count = 0; count < LOGINS_PER_MINUTE; count++)
      assert.equal(await logInFrom("127.0.0.2", `127.0.1.${count}`), 200);
    assert.deepEqual(
      [await logInFrom("127.0.0.2", "127.0.2.1"), await logInFrom("127.0.0.3", "127.0.0.2")],
      [429, 200],
    );
  });

  it("get a player who has met only a frozen process moving again within 10 s", async () => {
    const me = await cluster.join(nginx);
    const from = me.pose();
    west.signal("SIGSTOP");
    const frozenAt = performance.now();
    await new Promise((resolve) => me.once("reconnected", resolve));
    void me.moveTo({ x: 110, z: 120 });
    await until(() => me.pose().x < from.x - 0.05);
    assert.ok(performance.now() - frozenAt < 10_000, `it took ${performance.now() - frozenAt} ms`);
    west.signal("SIGKILL");
    for (const _ of cluster.processes) assert.equal((await post(nginx, "/login", {})).status, 200);
  });
});
