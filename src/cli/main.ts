import { Command } from "commander";
import { MANIFEST } from "../server/manifest.ts";
import { messageOf } from "../world/message-of.ts";
import { backupCommand, restoreCommand } from "./backup.ts";
import { checkCommand } from "./check.ts";
import { generateCommand } from "./generate.ts";
import { initCommand } from "./init.ts";
import { serveCommand } from "./serve.ts";

const program = new Command("footfall")
  .description(MANIFEST.description)
  .version(MANIFEST.version)
  .addCommand(initCommand())
  .addCommand(serveCommand())
  .addCommand(checkCommand())
  .addCommand(generateCommand())
  .addCommand(backupCommand())
  .addCommand(restoreCommand());

try {
  await program.parseAsync();
} catch (error) {
  console.error(`footfall: ${messageOf(error)}`);
  process.exitCode = 1;
}
