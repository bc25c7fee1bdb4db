// The first import of the entry point, so that this is the error that an old Node shows. An import that it cannot link
// would fail even sooner, so what Node 20 lacks (SQLite, zstd) is never imported by name on the main thread.
if (Number.parseInt(process.versions.node, 10) < 24) {
  throw new Error(
    `Footfall needs Node 24 or later, and this is ${process.versions.node}. Install it, or add it to your project ` +
      "with `npm install node@24` and start your game through an npm script.",
  );
}
