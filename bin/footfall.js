#!/usr/bin/env node
// Plain JavaScript with no static import, so that any Node gets as far as the message.
// `init` asks for less, since the game that it writes installs Node 24 for itself.
const needed = process.argv[2] === "init" ? 20 : 24;
if (Number.parseInt(process.versions.node, 10) < needed) {
  console.error(
    `footfall: Node ${needed} or later is needed, and this is ${process.versions.node}. Install it, or add it to your project with ` +
      "`npm install --save-dev node@24` (without --ignore-scripts) and run footfall through an npm script or npx.",
  );
  process.exit(1);
}
import("#cli");
