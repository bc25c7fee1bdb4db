import { createRequire } from "node:module";
import { Command } from "commander";
import { messageOf } from "../world/message-of.ts";

import { checkCommand } from "./check.ts";
import { generateCommand } from "./generate.ts";
import { initCommand } from "./init.ts";
import { serveCommand } from "./serve.ts";

const manifest: { description: string; version: string } = createRequire(import.meta.url)("../../package.json");

const program = new Command("footfall")
  .description(manifest.description)
  .version(manifest.version)
  .addCommand(initCommand())
  .addCommand(serveCommand())
  .addCommand(checkCommand())
  .addCommand(generateCommand());

try {
  await program.parseAsync();
} catch (error) {
  console.error(`footfall: ${messageOf(error)}`);
  process.exitCode = 1;
}
