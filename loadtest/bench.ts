import { program } from "commander";

// Each benchmark is imported only when it is run, so that none warms up or weighs on another.
program.name("npm run bench --").description("Footfall's benchmarks. Run them on an otherwise idle machine.");

program
  .command("routes")
  .description("time world.route beside the pathfinding package, then over floors and doors")
  .argument("[folder]", "Moving AI .map files with their .map.scen files; by default, generated maps")
  .action(async (folder?: string) => (await import("./routes/index.ts")).benchRoutes(folder));

program
  .command("latency")
  .description("measure what players see at three latencies, beside a textbook client; about three minutes")
  .option("--round-trips <ms,ms>", "the latencies to try", (text) => text.split(",").map(Number), [20, 150, 250])
  .option("--seconds <number>", "for each of clicks, keys and horse at each latency", Number, 13)
  .option("--sprint", "run and gallop instead of walking", false)
  .action(async (options) => (await import("./latency/index.ts")).benchLatency(options));

await program.parseAsync();
