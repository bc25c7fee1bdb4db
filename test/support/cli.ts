import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

const BIN = fileURLToPath(new URL("../../bin/footfall.js", import.meta.url));

/** Runs a command to its end, and gives its exit code and all that it printed as one text. */
export const footfall = (words, env = {}) =>
  new Promise((resolve) =>
    execFile(
      process.execPath,
      ["-C", "footfall-source", BIN, ...words],
      { env: { ...process.env, DATABASE_URL: "", ...env } },
      (error, stdout, stderr) => resolve(`${error?.code ?? 0}: ${stdout}${stderr}`.trim()),
    ),
  );
