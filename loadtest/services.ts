// Real Redis and PostgreSQL for benchmarks and tests, each on a free loopback port and in a temporary folder.
import { type ChildProcess, execFileSync, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, globSync, mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { listen } from "../src/server/listen.ts";

/** Debian keeps these off an ordinary user's path. */
const SYSTEM_FOLDERS = ["/usr/sbin", ...globSync("/usr/lib/postgresql/*/bin")];
const NOBODY = 65534;
const START_MS = 20_000;

export interface Launched {
  readonly child: ChildProcess;
  readonly exit: Promise<number | null>;
  /** All that it has printed. */
  output: string;
  signal(name: NodeJS.Signals): boolean;
  stop(): Promise<void>;
}

export interface PostgresService {
  stop(): Promise<void>;
  startAgain(): Promise<void>;
  /** Gives the address of a new, empty database. */
  newDatabase(): Promise<string>;
}

interface LaunchOptions extends SpawnOptions {
  readonly stopSignal?: NodeJS.Signals;
}

const atExit: (() => unknown)[] = [];
process.on("exit", () => atExit.reverse().map((task) => task()));
// Left to themselves, these signals would end the process without that event.
process.on("SIGINT", () => process.exit(130)).on("SIGTERM", () => process.exit(143));

export function find(program: string, debianPackage: string): string {
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...SYSTEM_FOLDERS];
  const path = folders.map((folder) => join(folder, program)).find(existsSync);
  if (!path) throw new Error(`This needs ${program}. On Debian: sudo apt-get install ${debianPackage}`);
  return path;
}

export async function freePort(): Promise<number> {
  await using probe = createServer();
  return await listen(probe, 0, "127.0.0.1");
}

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "footfall-"));
  atExit.push(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** A child process that cannot outlive this one. */
export function launch(
  program: string,
  words: readonly string[],
  { stopSignal = "SIGKILL", ...options }: LaunchOptions = {},
): Launched {
  const child = spawn(program, words, options);
  const exit = once(child, "exit").then(([code]) => code);
  const end = (): boolean => child.kill("SIGCONT") && child.kill(stopSignal);
  const run: Launched = {
    child,
    exit,
    output: "",
    signal: (name) => child.kill(name),
    async stop() {
      end();
      await exit;
    },
  };
  atExit.push(end);
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (text) => (run.output += text));
  return run;
}

export function isListening(port: number): Promise<unknown> {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect").finally(() => socket.destroy());
}

/** Resolves once `probe` does. */
export async function launchService(
  program: string,
  words: readonly string[],
  probe: () => Promise<unknown>,
  options?: LaunchOptions,
): Promise<Launched> {
  const run = launch(program, words, options);
  for (const deadline = Date.now() + START_MS; run.child.exitCode === null && Date.now() < deadline; await sleep(5)) {
    if (await probe().catch(() => false)) return run;
  }
  throw new Error(`${program} did not start:\n${run.output}`);
}

export async function startRedis(wantedPort?: number): Promise<Launched & { port: number; url: string }> {
  const port = wantedPort ?? (await freePort());
  const words = ["--bind", "127.0.0.1", "--port", String(port), "--save", "", "--dir", temporaryFolder()];
  const run = await launchService(find("redis-server", "redis-server"), words, () => isListening(port));
  return Object.assign(run, { port, url: `redis://127.0.0.1:${port}` });
}

export async function queryOnce<Row>(url: string, sql: string): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

export async function startPostgres(): Promise<PostgresService> {
  const [port, cwd] = [await freePort(), temporaryFolder()];
  // It refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(cwd, user.uid, user.gid);
  const setup = ["-D", cwd, "-U", "footfall", "--auth=trust", "--no-sync", "--no-locale", "--encoding=UTF8"];
  execFileSync(find("initdb", "postgresql"), setup, { cwd, ...user });
  const urlOf = (name: string): string => `postgres://footfall@127.0.0.1:${port}/${name}`;
  const ask = (sql: string): Promise<unknown> => queryOnce(urlOf("postgres"), sql);
  const words = ["-D", cwd, "-h", "127.0.0.1", "-p", String(port), "-k", "", "-F"];
  const options: LaunchOptions = { cwd, ...user, stopSignal: "SIGQUIT" };
  const start = (): Promise<Launched> =>
    launchService(find("postgres", "postgresql"), words, () => ask("SELECT 1"), options);
  let run = await start();
  let databases = 0;
  return {
    stop: () => run.stop(),
    async startAgain() {
      run = await start();
    },
    async newDatabase() {
      const name = `game${++databases}`;
      await ask(`CREATE DATABASE ${name}`);
      return urlOf(name);
    },
  };
}
