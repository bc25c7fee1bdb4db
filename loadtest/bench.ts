import { InvalidArgumentError, Option, program } from "commander";

// Each benchmark is imported only when it is run, so that none warms up or weighs on another.
program.name("npm run bench --").description("Footfall's benchmarks. Run them on an otherwise idle machine.");

program
  .command("routes")
  .description("time world.route beside three other route finders, then over floors and doors")
  .argument("[folder]", "Moving AI .map files with their .map.scen files; by default, generated maps")
  .action(async (folder?: string) => (await import("./routes/index.ts")).benchRoutes(folder));

program
  .command("movement")
  .description("time the tick and the requests of 5,000 movers, with no sockets")
  .action(async () => (await import("./movement/index.ts")).benchMovement());

program
  .command("monsters")
  .description("measure a real server's CPU with the demo's monsters patrolling and chasing; about a minute")
  .option("--monsters <number>", "how many", Number, 2000)
  .option("--players <number>", "for them to chase", Number, 60)
  .option("--seconds <number>", "how long to measure", Number, 30)
  .action(async (options) => (await import("./monsters/index.ts")).benchMonsters(options));

program
  .command("chores")
  .description("time loading, checking, generating, joining, saving and more, at usual and ten times usual size")
  .action(async () => (await import("./chores/index.ts")).benchChores());

program
  .command("latency")
  .description("measure what players see at three latencies, beside a textbook client; about three minutes")
  .option("--round-trips <ms,ms>", "the latencies to try", (text) => text.split(",").map(Number), [20, 150, 250])
  .option("--seconds <number>", "for each of clicks, keys and horse at each latency", Number, 13)
  .option("--sprint", "run and gallop instead of walking", false)
  .action(async (options) => (await import("./latency/index.ts")).benchLatency(options));

program
  .command("load")
  .description("put real connections on a real server: town, capacity, square, restart, launch or cluster")
  .argument("[scenarios...]", "which to play", ["town", "capacity", "square", "restart", "launch"])
  .option("--players <number>", "in place of each scenario's own", Number)
  .option("--seconds <number>", "how long to measure, in place of each scenario's own", Number)
  .option("--map <file>", "a map to play on, in place of a generated town")
  .option("--no-baseline", "leave out stock Colyseus")
  .option("--profile <folder>", "write the server's CPU profile there")
  .option("--out <folder>", "where the JSON and the chart go", ".footfall/bench")
  .action(async (scenarios, options) => (await import("./load/index.ts")).benchLoad(scenarios, options));

program
  .command("soak")
  .description("play on two processes through rolling restarts, and check that nothing is lost, doubled or leaked")
  .option("--players <number>", "how many bots", atLeast(2), 2000)
  .option("--seconds <number>", "how long they play", atLeast(10), 1800)
  .addOption(
    new Option("--signal <name>", "what ends each process; all but SIGTERM lose the last seconds, and fail")
      .choices(["SIGTERM", "SIGKILL", "SIGSTOP"])
      .default("SIGTERM"),
  )
  .action(async (options) => (await import("./soak/index.ts")).benchSoak(options));

program
  .command("page")
  .description(
    "play the page in Chromium: frame time in a crowd, stalls, first download and memory; about five minutes",
  )
  .option("--laps <number>", "of the demo world, for the memory figure", Number, 6)
  .action(async (options) => (await import("./page/index.ts")).benchPage(options));

function atLeast(least: number): (text: string) => number {
  return (text) => {
    if (Number.isInteger(Number(text)) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least} up.`);
  };
}

await program.parseAsync();
