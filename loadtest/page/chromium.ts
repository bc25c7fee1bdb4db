import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

export function launchChromium(...flags: string[]): Promise<Browser> {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM_PATH ?? onPath.find(existsSync);
  if (!executablePath || !existsSync(executablePath)) {
    throw new Error("This needs Chromium. Install it (apt-get install chromium), or set CHROMIUM_PATH to it.");
  }
  const args = ["--disable-quic", "--disable-background-networking", "--disable-component-update", ...flags];
  return chromium.launch({ executablePath, args });
}
