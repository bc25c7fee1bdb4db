// This runs on Node 20 too, since the game that it writes is how a newcomer gets Node 24.
import { exec } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, readFile, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

/** Two levels up from `src/cli` and from `dist/cli` alike. */
const FOOTFALL = fileURLToPath(new URL("../..", import.meta.url));

interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly files: readonly string[];
  readonly allowScripts: Readonly<Record<string, boolean>>;
  readonly dependencies: Readonly<Record<string, string>>;
  readonly devDependencies: Readonly<Record<string, string>>;
}

/** Whatever may fail is done in a scratch folder, so a failure leaves no half of a game behind. */
export async function writeGame(folder: string): Promise<void> {
  const footfall: Manifest = JSON.parse(await readFile(join(FOOTFALL, "package.json"), "utf8"));
  const scratch = await mkdtemp(join(tmpdir(), "footfall-init-"));
  const game = join(scratch, "game");
  try {
    const tarball = await packFootfall(footfall, join(scratch, "footfall"));
    await cp(join(FOOTFALL, "template"), game, { recursive: true });
    await cp(join(FOOTFALL, "maps/footfall.tiled-project"), join(game, "maps/game.tiled-project"));
    await cp(tarball, join(game, "vendor", basename(tarball)));
    // npm leaves a file of that name out of a package.
    await rename(join(game, "gitignore"), join(game, ".gitignore"));
    await writeManifest(game, gameManifest(footfall, `file:vendor/${basename(tarball)}`));
    await cp(game, folder, { recursive: true, force: false });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** The game keeps a copy, because this one may be in npx's cache, or on a path that no other machine has. */
async function packFootfall(footfall: Manifest, staging: string): Promise<string> {
  const isCheckout = existsSync(join(FOOTFALL, "src"));
  if (isCheckout) await npm("run build", FOOTFALL);
  await mkdir(staging);
  for (const path of [...footfall.files, "LICENSE", "README.md"]) {
    if (existsSync(join(FOOTFALL, path))) await cp(join(FOOTFALL, path), join(staging, path), { recursive: true });
  }
  // Without its scripts, or npm would try to build it again.
  await writeManifest(staging, { ...footfall, scripts: undefined });
  await npm("pack", staging);
  return join(staging, `${footfall.name}-${footfall.version}.tgz`);
}

function gameManifest({ dependencies, devDependencies, allowScripts }: Manifest, footfall: string): object {
  const { node, nodemon, phaser, typescript, vite } = devDependencies;
  return {
    private: true,
    type: "module",
    scripts: {
      start: "npm run -s build && node server.ts",
      dev: "nodemon server.ts --dev",
      build: "vite build page --logLevel warn",
      test: "node --test",
      check: "tsc && footfall check maps",
    },
    allowScripts,
    dependencies: { footfall, node },
    devDependencies: { "@types/node": dependencies["@types/node"], nodemon, phaser, typescript, vite },
  };
}

const writeManifest = (folder: string, manifest: object): Promise<void> =>
  writeFile(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);

async function npm(command: string, cwd: string): Promise<void> {
  await promisify(exec)(`npm ${command}`, { cwd }).catch((cause: { stdout: string; stderr: string }) => {
    throw new Error(
      `Footfall could not be packed for the game: npm ${command} failed.\n${cause.stdout}${cause.stderr}`,
    );
  });
}
