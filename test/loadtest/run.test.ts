import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { servers } from "../support/served.ts";

const RUN = fileURLToPath(new URL("../../loadtest/run.ts", import.meta.url));
const loadTest = (...words) => promisify(execFile)(process.execPath, ["-C", "footfall-source", RUN, ...words]);

describe("the load test", () => {
  const serve = servers();

  it("ends by itself, counts outcomes, and fails when bots are turned away", async () => {
    const { url } = await serve({ loginsPerMinute: 6, foot: { speed: 40, acceleration: 100 } });
    await assert.rejects(loadTest("--endpoint", url, "--clients", "8", "--seconds", "4"), {
      code: 1,
      stdout: /^6 of 8 bots joined, and [1-9]\d* requests ended in 4 s\.\n.*\d+ {2}arrived/s,
      stderr: /2 failed: Too many logins/,
    });
  });

  it("says what an endpoint should be", () =>
    assert.rejects(loadTest("--endpoint", "nonsense"), { code: 1, stderr: /address on this machine/ }));
});
