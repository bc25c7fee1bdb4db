import { existsSync, readdirSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { Command } from "commander";

const HELP = `
The game has a server with one field and one action, a Tiled map, a Phaser page and a test.
It depends on this very copy of Footfall, which is packed into its vendor/ folder, and it
installs Node 24 for itself. Nothing is ever overwritten.

Example:
  footfall init my-game && cd my-game && npm install && npm run dev`;

export function initCommand(): Command {
  return new Command("init")
    .summary("start a game of your own")
    .description("Write a small working game to build on.")
    .argument("<dir>", "the folder to write it to, new or empty")
    .addHelpText("after", HELP)
    .action(async (dir: string, _flags: unknown, command: Command) => {
      const folder = resolve(dir);
      refuseIfInUse(folder);
      const { writeGame } = await import("./init-game.ts");
      await writeGame(folder);
      command.configureOutput().writeOut?.(nextSteps(folder));
    });
}

function refuseIfInUse(folder: string): void {
  if (!existsSync(folder)) return;
  if (!statSync(folder).isDirectory()) throw new Error(`${folder} is a file. Choose a new or empty folder.`);
  const found = readdirSync(folder).find((name) => name !== ".git");
  if (found) throw new Error(`${folder} is not empty: it holds ${found}. Choose a new or empty folder.`);
}

const nextSteps = (folder: string): string => `Wrote a game. To play it:

  cd ${/^[\w/.-]+$/.test(folder) ? folder : `"${folder}"`}
  npm install
  npm run dev

Its rules are in game.ts, and README.md says what the other files are.
`;
