import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "footfall/client";
import { eventually } from "../support/browser.ts";
import { CHECKOUT, copyOfCheckout, freePort, newFolder, packed, run, save, start } from "../support/installs.ts";

const WALKER = `
  import { connect } from "footfall/client";
  const me = await connect(process.argv[2], { name: "Ada" });
  const from = me.pose();
  const { outcome, pose } = await me.moveTo({ x: from.x + 1, z: from.z });
  console.log(outcome, (pose.x - from.x).toFixed(1));
  await me.leave();
`;

const STRICT_PROJECT = {
  compilerOptions: {
    module: "nodenext",
    strict: true,
    noUncheckedIndexedAccess: true,
    declaration: true,
    noEmit: true,
  },
  files: ["typed.ts"],
};

const TYPED = `
  import { createServer, defineGame, loadWorld, type Authenticate, type Ending, type Pace } from "footfall";
  import { connect, type Player } from "footfall/client";
  export const game = defineGame({ fields: { synced: { coins: 0 } } });
  export const authenticate: Authenticate = (_, request) => ({ id: request.hostname, name: "Ada" });
  export const server = await createServer({
    ...game,
    world: await loadWorld("town.tmj"),
    // @ts-expect-error Express's own types are there.
    routes: (router) => router.nonsense(),
  });
  // @ts-expect-error Fields keep their types.
  await server.update("ada", { coins: "many" });
  export const me: Player = await connect(server.url);
  export const ending: Ending = await me.moveTo({ x: 1, z: 1 }, { sprint: true } satisfies Pace);
`;

const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

async function install(source) {
  const project = newFolder();
  save(project, "package.json", JSON.stringify({ type: "module", allowScripts: { node: true } }));
  await run(`npm install ${source} node@24`, project);
  return project;
}

describe("the package", function () {
  this.timeout(240_000);
  const projects = {};
  let running;
  afterEach(() => running?.stop());

  before(async () => {
    const installs = [packed().then(install), install(`git+file://${copyOfCheckout()}`)];
    [projects.tarball, projects["git URL"]] = await Promise.all(installs);
  });

  for (const source of ["tarball", "git URL"]) {
    describe(`from a ${source}`, () => {
      it("serves the demo and its page to a client that walks", async () => {
        const project = projects[source];
        running = start("npx footfall serve --port 0", project);
        const [, url] = await running.says(/running at (\S+)\n/);
        const [, script] = (await (await fetch(url)).text()).match(/src="(.+\.js)"/);
        assert.equal((await fetch(new URL(script, url))).status, 200);
        save(project, "walk.js", WALKER);
        assert.match(await run(`npx node walk.js ${url}`, project), /^arrived 1\.0$/m);
      });

      it("starts a game that passes its test on a Node of its own", async () => {
        const game = join(newFolder(), "my game");
        assert.match(await run(`npx footfall init "${game}"`, projects[source]), /cd ".*my game"\n +npm install/);
        assert.ok(existsSync(join(game, ".gitignore")) && existsSync(join(game, "maps/game.tiled-project")));
        assert.match(await run("npm install --omit=dev && npm test", game), /pass 1\n/);
      });
    });
  }

  it("holds nothing from an earlier build, and brings no tools along", () => {
    const installed = (path) => existsSync(join(projects.tarball, "node_modules", path));
    assert.ok(installed("footfall/dist/index.d.ts"));
    assert.deepEqual(["footfall/dist/stale.js", "phaser", "vite", "mocha", "nodemon"].filter(installed), []);
  });

  it("depends on just what its code imports", () => {
    const root = join(projects.tarball, "node_modules/footfall");
    const imported = readdirSync(join(root, "dist"), { recursive: true })
      .filter((file) => /\.[jt]s$/.test(file) && !file.startsWith("page"))
      .flatMap((file) => [
        ...readFileSync(join(root, "dist", file), "utf8").matchAll(/(?:from |import\()"((?:@[\w-]+\/)?[\w-]+)["/]/g),
      ])
      .map(([, name]) => name);
    const declared = Object.keys(manifestOf(root).dependencies).filter((name) => !name.startsWith("@types/"));
    assert.deepEqual(new Set(imported), new Set([...declared, "footfall"]));
  });

  it("has types that a strict project can check, libraries and all", async () => {
    save(projects.tarball, "tsconfig.json", JSON.stringify(STRICT_PROJECT));
    save(projects.tarball, "typed.ts", TYPED);
    await run(join(CHECKOUT, "node_modules/.bin/tsc"), projects.tarball);
  });

  it("tells an old Node what it needs", async () => {
    save(projects.tarball, "old.js", 'Object.defineProperty(process.versions, "node", { value: "22.1.0" });');
    // This is the machine's Node, so where that is old, all that is imported must link on it as well.
    const importing = run(`node --import ./old.js -e 'import("footfall")'`, projects.tarball);
    await assert.rejects(importing, /Footfall needs Node 24 or later, and this is 22\.1\.0/);
  });

  it("writes no game over anything", async () => {
    const folder = newFolder();
    save(folder, "game.ts", "mine");
    await assert.rejects(run(`npx footfall init ${folder}`, projects.tarball), /is not empty: it holds game\.ts/);
    await assert.rejects(run(`npx footfall init ${folder}/game.ts`, projects.tarball), /is a file/);
    assert.deepEqual(readdirSync(folder), ["game.ts"]);
    assert.equal(readFileSync(join(folder, "game.ts"), "utf8"), "mine");
  });

  describe("in a checkout", () => {
    it("starts a game on a fresh build of itself", async () => {
      const game = newFolder();
      save(copyOfCheckout(), "dist/stale.js", "");
      await run(`npm run footfall -- init ${game}`, copyOfCheckout());
      const contents = await run(`tar -tf ${manifestOf(game).dependencies.footfall.replace("file:", "")}`, game);
      assert.match(contents, /^package\/dist\/page\/index\.html$/m);
      assert.doesNotMatch(contents, /stale/);
    });

    it("brings players back on each map that is saved, after a broken one too", async () => {
      const saveMap = (text) => save(copyOfCheckout(), "maps/strip.map", text);
      const strip = (width) => `type octile\nheight 1\nwidth ${width}\nmap\n${".".repeat(width)}\n`;
      saveMap(strip(5));
      running = start(`npm run dev -- maps/strip.map --port ${await freePort()}`, copyOfCheckout());
      const [, url] = await running.says(/running at (\S+)\n/);
      const me = await connect(url);
      try {
        saveMap(strip(6));
        await eventually(() => assert.equal(me.room.bounds.width, 6));
        saveMap("broken");
        await running.says(/footfall: .*strip\.map.*\nWaiting for the next save/);
        saveMap(strip(7));
        await eventually(() => assert.equal(me.room.bounds.width, 7));
        assert.equal((await me.moveTo({ x: 6.5, z: 0.5 }, { sprint: true })).outcome, "arrived");
      } finally {
        await me.leave();
      }
    });
  });
});
