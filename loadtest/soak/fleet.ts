import { createServer } from "node:http";
import { join } from "node:path";
import { Redis } from "ioredis";
import { listen } from "../../src/server/listen.ts";
import type { SavedCharacter } from "../../src/storage/records.ts";
import { writeTownMap } from "../load/town-map.ts";
import { queryOnce, startPostgres, startRedis, temporaryFolder } from "../services.ts";
import { Life, type Reading } from "./life.ts";
import type { ServerJob } from "./server-process.ts";

export const PROCESSES = 2;

export interface Sample extends Reading {
  readonly redisMb: number;
}

/** The servers with a Redis and a PostgreSQL of their own, and one address that outlives them all. */
export class Fleet {
  url = "";
  /** Oldest first. */
  private readonly serving: Life[] = [];
  private readonly lives: Life[] = [];
  private readonly job: Required<ServerJob>;
  private readonly redis: Redis;

  private constructor(job: Required<ServerJob>, redis: Redis) {
    this.job = job;
    this.redis = redis;
  }

  static async start(sideM: number, cleanup: AsyncDisposableStack): Promise<Fleet> {
    const map = join(temporaryFolder(), "town.map");
    await writeTownMap(map, sideM);
    const redis = cleanup.adopt(await startRedis(), ({ stop }) => stop());
    const postgres = cleanup.adopt(await startPostgres(), ({ stop }) => stop());
    const services = { redisUrl: redis.url, databaseUrl: await postgres.newDatabase() };
    // Rooms go to the emptiest process, so that many crossings are between the two.
    const job = { ...services, map, monitorPassword: crypto.randomUUID(), spreadAbove: 0 };
    const fleet = new Fleet(
      job,
      cleanup.adopt(new Redis(redis.url), (client) => client.disconnect()),
    );
    cleanup.defer(async () => void (await Promise.all(fleet.lives.map(({ run }) => run.stop()))));
    while (fleet.serving.length < PROCESSES) await fleet.addProcess();

    let turn = 0;
    // It shares the bots' busy thread, so it would close idle connections just as they are used again.
    const door = createServer({ keepAliveTimeout: 0 }, ({ url }, response) => {
      const location = fleet.serving[turn++ % fleet.serving.length]?.url + String(url);
      response.writeHead(307, { location }).end();
    });
    cleanup.defer(() => door.close().closeAllConnections());
    fleet.url = `http://127.0.0.1:${await listen(door, 0, "127.0.0.1")}`;
    return fleet;
  }

  /** The warnings and errors of every life so far. */
  get complaints(): string[] {
    return this.lives.flatMap(({ run }) => run.output.split("\n")).filter((line) => line !== "");
  }

  async addProcess(): Promise<void> {
    const life = await Life.begin(this.job);
    this.lives.push(life);
    this.serving.push(life);
  }

  /** A frozen one is left so until the end. */
  async endOldest(signal: NodeJS.Signals): Promise<void> {
    const [{ run }] = this.serving.splice(0, 1);
    run.signal(signal);
    if (signal !== "SIGSTOP") await run.exit;
  }

  /** Summed over the processes, since players pass between them. */
  async sample(): Promise<Sample> {
    const readings = await Promise.all(this.serving.map((life) => life.read()));
    const sum = (figure: keyof Reading): number => readings.reduce((total, reading) => total + reading[figure], 0);
    const redisBytes = Number(/^used_memory:(\d+)/m.exec(await this.redis.info("memory"))?.[1]);
    return {
      liveMb: sum("liveMb"),
      residentMb: sum("residentMb"),
      players: sum("players"),
      handovers: sum("handovers"),
      redisMb: redisBytes / 2 ** 20,
    };
  }

  /** By id, as of one instant. */
  async stored(): Promise<Map<string, SavedCharacter>> {
    const sql = "SELECT id, record FROM characters";
    const rows = await queryOnce<{ id: string; record: string }>(this.job.databaseUrl, sql);
    return new Map(rows.map(({ id, record }) => [id, JSON.parse(record)]));
  }
}
