#!/usr/bin/env node
// Plain JavaScript with no static import, so that any Node gets as far as the message.
if (Number.parseInt(process.versions.node, 10) < 24) {
  console.error(
    `footfall: Node 24 or later is needed, and this is ${process.versions.node}. Install it, or add it to your project with ` +
      "`npm install --save-dev node@24` (without --ignore-scripts) and run footfall through an npm script or npx.",
  );
  process.exit(1);
}
import("#cli");
