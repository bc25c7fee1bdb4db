import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { eventually } from "./browser.ts";

export const CHECKOUT = join(import.meta.dirname, "../..");

/** A newcomer's shell: it has the machine's own Node, and nothing of the npm script that runs these tests. */
const OURS = /^(npm_(package_|lifecycle_|command|config_(local_prefix|call|package)$)|NODE$|DATABASE_URL|REDIS_URL)/;
const SHELL_ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OURS.test(name))),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(delimiter),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_fund: "false",
};

let scratch;
let copy;
let tarball;

/** A folder outside the checkout, removed when the tests end. */
export function newFolder() {
  if (!scratch) {
    scratch = mkdtempSync(join(tmpdir(), "footfall-package-"));
    process.once("exit", () => rmSync(scratch, { recursive: true, force: true }));
  }
  return mkdtempSync(join(scratch, "folder-"));
}

/** Starts a shell command in a process group of its own. */
export function start(command, cwd, env = {}) {
  const child = spawn(command, { cwd, env: { ...SHELL_ENV, ...env }, shell: true, detached: true });
  const running = {
    output: "",
    closed: once(child, "close"),
    says: (pattern) => eventually(() => running.output.match(pattern) ?? assert.fail(`${command}:\n${running.output}`)),
    /** As Ctrl-C does. */
    async stop() {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGINT");
      await running.closed;
    },
  };
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (running.output += text));
  return running;
}

/** Gives what a command printed, or rejects with that. */
export async function run(command, cwd, env = {}) {
  const running = start(command, cwd, env);
  const [code] = await running.closed;
  assert.equal(code, 0, `${command}:\n${running.output}`);
  return running.output;
}

/** The work tree as a git repository of its own, which can be built without touching the checkout's dist. */
export function copyOfCheckout() {
  if (copy) return copy;
  copy = newFolder();
  const files = execFileSync("git", ["ls-files", "-zco", "--exclude-standard"], { cwd: CHECKOUT, encoding: "utf8" });
  for (const file of files.split("\0")) {
    if (file && existsSync(join(CHECKOUT, file))) cpSync(join(CHECKOUT, file), join(copy, file));
  }
  const git = (...args) => execFileSync("git", args, { cwd: copy, stdio: "pipe" });
  git("init");
  git("add", ".");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--no-gpg-sign", "-m", "Copy");
  // One by one, so that Vite's caches stay in the copy.
  mkdirSync(join(copy, "node_modules"));
  for (const name of readdirSync(join(CHECKOUT, "node_modules")).filter((name) => !name.startsWith(".vite"))) {
    symlinkSync(join(CHECKOUT, "node_modules", name), join(copy, "node_modules", name));
  }
  return copy;
}

/** The path of what `npm pack` makes, after an earlier build has left `dist/stale.js` behind. */
export function packed() {
  tarball ??= (async () => {
    const folder = newFolder();
    save(copyOfCheckout(), "dist/stale.js", "");
    await run(`npm pack --pack-destination ${folder}`, copy);
    return join(folder, readdirSync(folder)[0]);
  })();
  return tarball;
}

/** As Tiled does: under another name, which is then moved over the file. */
export function save(folder, file, text) {
  const path = join(folder, file);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.saving`, text);
  renameSync(`${path}.saving`, path);
}

/** A page's fenced blocks. `file` is from `title="…"`. */
export function codeBlocks(page) {
  const text = readFileSync(join(CHECKOUT, page), "utf8");
  const fences = text.matchAll(/^```(\w+)(?: title="(.+)")?\n([\s\S]*?)^```$/gm);
  return [...fences].map(([, language, file, code]) => ({ language, file, code }));
}

/** For a server that must come back on the same port. */
export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}
