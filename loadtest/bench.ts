import { program } from "commander";

// Each benchmark is imported only when it is run, so that none warms up or weighs on another.
program.name("npm run bench --").description("Footfall's benchmarks. Run them on an otherwise idle machine.");

program
  .command("routes")
  .description("time world.route beside the pathfinding package, then over floors and doors")
  .argument("[folder]", "Moving AI .map files with their .map.scen files; by default, generated maps")
  .action(async (folder?: string) => (await import("./routes/index.ts")).benchRoutes(folder));

await program.parseAsync();
