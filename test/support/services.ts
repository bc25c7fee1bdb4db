// Real Redis, PostgreSQL and nginx, each on a free loopback port and in a temporary folder.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, existsSync, globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import pg from "pg";
import { listen } from "../../src/server/listen.ts";
import { until } from "./served.ts";

/** Debian keeps these off an ordinary user's path. */
const SYSTEM_FOLDERS = ["/usr/sbin", ...globSync("/usr/lib/postgresql/*/bin")];
const NOBODY = 65534;

function find(program, debianPackage) {
  const folders = [...process.env.PATH.split(delimiter), ...SYSTEM_FOLDERS];
  const path = folders.map((folder) => join(folder, program)).find(existsSync);
  if (!path) throw new Error(`These tests need ${program}. On Debian: sudo apt-get install ${debianPackage}`);
  return path;
}

export async function freePort() {
  await using probe = createServer();
  return await listen(probe, 0, "127.0.0.1");
}

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "footfall-"));
  atExit.push(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

const atExit = [];
process.on("exit", () => atExit.reverse().map((task) => task()));
// Left to itself, this signal would end the tests without that event.
process.on("SIGTERM", () => process.exit(143));

/** A child process that cannot outlive the tests. */
export function launch(program, words, { stopSignal = "SIGKILL", ...options } = {}) {
  const child = spawn(program, words, options);
  const exit = once(child, "exit").then(([code]) => code);
  const end = () => child.kill("SIGCONT") && child.kill(stopSignal);
  const run = {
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
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (run.output += text));
  return run;
}

const isListening = (port) => {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect").finally(() => socket.destroy());
};

async function launchService(program, words, probe, options?) {
  const run = launch(program, words, options);
  await until(() => {
    if (run.child.exitCode !== null) throw new Error(`${program} did not start:\n${run.output}`);
    return probe().catch(() => false);
  });
  return run;
}

export async function startRedis(port?) {
  port ??= await freePort();
  const words = ["--bind", "127.0.0.1", "--port", String(port), "--save", "", "--dir", temporaryFolder()];
  const run = await launchService(find("redis-server", "redis-server"), words, () => isListening(port));
  return Object.assign(run, { port, url: `redis://127.0.0.1:${port}` });
}

export async function queryOnce(url, sql) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

export async function startPostgres() {
  const [port, cwd] = [await freePort(), temporaryFolder()];
  // It refuses to run as root.
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(cwd, user.uid, user.gid);
  const setup = ["-D", cwd, "-U", "footfall", "--auth=trust", "--no-sync", "--no-locale", "--encoding=UTF8"];
  execFileSync(find("initdb", "postgresql"), setup, { cwd, ...user });
  const urlOf = (name) => `postgres://footfall@127.0.0.1:${port}/${name}`;
  const ask = (sql) => queryOnce(urlOf("postgres"), sql);
  const words = ["-D", cwd, "-h", "127.0.0.1", "-p", String(port), "-k", "", "-F"];
  const options = { cwd, ...user, stopSignal: "SIGQUIT" };
  const start = () => launchService(find("postgres", "postgresql"), words, () => ask("SELECT 1"), options);
  let run = await start();
  let databases = 0;
  return {
    stop: () => run.stop(),
    async startAgain() {
      run = await start();
    },
    /** Gives the address of a new, empty database. */
    async newDatabase() {
      const name = `game${++databases}`;
      await ask(`CREATE DATABASE ${name}`);
      return urlOf(name);
    },
  };
}

/** Runs deploy/nginx.conf with a self-signed certificate, changing only its ports and paths. */
export async function startNginx(port, processPorts) {
  const folder = temporaryFolder();
  // Under root, its workers are another user.
  chmodSync(folder, 0o755);
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=127.0.0.1";
  const files = "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem";
  execFileSync(find("openssl", "openssl"), `${request} ${files}`.split(" "), { cwd: folder, stdio: "pipe" });
  const site = readFileSync(new URL("../../deploy/nginx.conf", import.meta.url), "utf8")
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replaceAll("/etc/footfall/tls", folder)
    .replace(/:(2567|2568)\b/g, (_, shipped) => `:${processPorts[shipped - 2567]}`);
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path ${use};`);
  const main = `daemon off; pid nginx.pid; events {} http { access_log off; ${paths.join(" ")}\n${site} }`;
  writeFileSync(join(folder, "nginx.conf"), main);
  const words = ["-p", folder, "-c", "nginx.conf", "-e", "stderr"];
  const run = await launchService(find("nginx", "nginx-light"), words, () => isListening(port), {
    stopSignal: "SIGTERM",
  });
  const certificate = readFileSync(join(folder, "fullchain.pem"), "utf8");
  return Object.assign(run, { url: `https://127.0.0.1:${port}`, certificate });
}
