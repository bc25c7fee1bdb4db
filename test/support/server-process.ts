import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { connect } from "footfall/client";
import { getAsOperator, PASSWORD, until } from "./served.ts";
import { launch, queryOnce, startPostgres, startRedis } from "./services.ts";

const MAIN = fileURLToPath(new URL("server-main.ts", import.meta.url));
const DEMO = fileURLToPath(new URL("../../maps/demo/world.tmj", import.meta.url));

const shiftClock = (ms) =>
  `data:text/javascript,const { now } = Date; Date.now = () => now() + ${ms};` +
  `Object.defineProperty(performance, "timeOrigin", { value: performance.timeOrigin + ${ms} })`;

const MANIFEST = fileURLToPath(new URL("../../package.json", import.meta.url));
const claimVersion = (version) =>
  `data:text/javascript,process.getBuiltinModule("module").createRequire("/")(${JSON.stringify(MANIFEST)}).version = "${version}"`;

/** A server of the demo in another process. If it does not start, this rejects with all that it printed. */
export async function startProcess({ clockShiftMs = 0, version = "", stdout = "pipe", ...options } = {}) {
  const defaults = { map: DEMO, port: 0, log: "warn", monitorPassword: PASSWORD, search: { threads: 1 } };
  const pretences = [clockShiftMs && shiftClock(clockShiftMs), version && claimVersion(version)].filter(Boolean);
  const flags = ["-C", "footfall-source", ...pretences.flatMap((code) => ["--import", code])];
  const run = launch(process.execPath, [...flags, MAIN, JSON.stringify({ ...defaults, ...options })], {
    stdio: ["ignore", stdout, "pipe", "ipc"],
  });
  const failure = run.exit.then(() => until(() => run.child.stderr.readableEnded));
  const [address] = await Promise.race([
    once(run.child, "message"),
    failure.then(() => Promise.reject(new Error(run.output))),
  ]);
  const answers = [];
  run.child.on("message", ({ number, result, error }) =>
    error ? answers[number].reject(new Error(error)) : answers[number].resolve(result),
  );
  return Object.assign(run, address, {
    call(name, ...args) {
      const answer = Promise.withResolvers();
      run.child.send({ number: answers.push(answer) - 1, name, args });
      return answer.promise;
    },
    /** The names of the readiness checks that fail. */
    failing: async () => (await (await fetch(`${address.url}/readyz`)).json()).failing.join(),
    /** What it has logged, each as its message and the service that it is about. */
    logged: () =>
      run.output
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line))
        .map(({ msg, service }) => (service ? `${service}: ${msg}` : msg)),
    /** The sum over all of its labels. */
    async metric(name) {
      const lines = (await (await getAsOperator(address, "/metrics")).text()).split("\n");
      return lines.filter((line) => line.startsWith(name)).reduce((sum, line) => sum + Number(line.split(" ")[1]), 0);
    },
  });
}

/** Processes and their players. With `services` they are a cluster. */
export class Deployment {
  processes = [];
  players = [];

  constructor(services = {}) {
    this.services = services;
  }

  static async onRedisAnd(postgres) {
    const redis = await startRedis();
    return Object.assign(new Deployment({ redisUrl: redis.url, databaseUrl: await postgres.newDatabase() }), { redis });
  }

  query(sql) {
    return queryOnce(this.services.databaseUrl, sql);
  }

  /** Starts one after another, and resolves once each knows of the rest. */
  async start(...optionsOfEach) {
    for (const options of optionsOfEach) {
      const server = await startProcess({ ...this.services, ...options });
      const rows = this.redis ? await this.query("SELECT id FROM processes") : [];
      server.id = rows.find((row) => !this.processes.some(({ id }) => id === row.id))?.id;
      this.processes.push(server);
    }
    if (this.redis && this.processes.length > 1) await this.renewals();
    return this.processes.slice(-optionsOfEach.length);
  }

  /** Waits until every process has renewed its lease, and so has heard the news. */
  async renewals() {
    const [{ last }] = await this.query("SELECT max(lease_until) AS last FROM processes");
    await until(async () => (await this.query(`SELECT id FROM processes WHERE lease_until <= ${last}`)).length === 0);
  }

  /** Settles where rooms of the demo will run, by their names. */
  async assign(server, ...rooms) {
    for (const room of rooms) await this.query(`INSERT INTO rooms VALUES ('world/${room}', '${server.id}')`);
  }

  /** A new player, who logs in at `url` and is taken to `destination`, if there is one. */
  async join({ url }, destination?, options = {}) {
    const me = await connect(url, { name: `Player ${this.players.length}`, ...options });
    this.players.push(me);
    if (destination) await this.teleport(me, destination);
    return me;
  }

  async teleport(me, destination) {
    const server = this.processes.findLast(({ child }) => !child.killed);
    await server.call("teleport", me.id, destination);
    const { room, pose } = await server.call("character", me.id);
    await until(() => me.room.key === room && Math.hypot(me.pose().x - pose.x, me.pose().z - pose.z) < 0.01);
  }

  async stop() {
    await Promise.all(this.players.map((me) => me.leave()));
    await Promise.all([...this.processes, this.redis].map((run) => run?.stop()));
  }
}

/** Call it in a `describe`. It gives a way to make a cluster, which is stopped after the test. */
export function clusters() {
  let postgres;
  const made = [];
  before(async () => {
    postgres = await startPostgres();
  });
  afterEach(() => Promise.all(made.splice(0).map((cluster) => cluster.stop())));
  after(() => postgres?.stop());
  return async function newCluster() {
    made.push(Object.assign(await Deployment.onRedisAnd(postgres), { postgres }));
    return made.at(-1);
  };
}
