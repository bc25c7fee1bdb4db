import { Argument, InvalidArgumentError, program } from "commander";
import { fuzz, TARGETS } from "./fuzz.ts";

function whole(text: string) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

await program
  .name("npm run fuzz --")
  .description("Feeds damaged input to Footfall's readers. The same seed gives the same input.")
  .addArgument(new Argument("[targets...]").choices(TARGETS).default(TARGETS, "all"))
  .option("--from <seed>", "the first seed", whole, 0)
  .option("--count <seeds>", "how many to run on each target", whole, 10_000)
  .action(async (targets, { from, count }) => {
    for (const target of targets) {
      const verdicts = Object.entries(await fuzz(target, from, count)).map(([verdict, times]) => `${times} ${verdict}`);
      console.log(`${target}: ${count} seeds passed (${verdicts.join(", ")})`);
    }
  })
  .parseAsync();
