// Draws the demo's world and art, the same every time. Run it with `npm run demo` and commit what changes.
import { writeFileSync } from "node:fs";
import { mountsSheet } from "./art/mounts.ts";
import { favicon, peopleSheet } from "./art/people.ts";
import { thingsSheet } from "./art/things.ts";
import { buildBridge } from "./world/bridge.ts";
import { settleCountryside } from "./world/countryside.ts";
import { BOUNDS } from "./world/geography.ts";
import { buildInn } from "./world/inn.ts";
import { assembleKit } from "./world/kit.ts";
import { shapeLandscape } from "./world/landscape.ts";
import { portalMaps } from "./world/portals.ts";
import { Site } from "./world/site.ts";
import { buildVillage } from "./world/village.ts";
import { growWilds } from "./world/wilds.ts";

function write(folder: string, files: Record<string, string | Buffer>): void {
  for (const [name, contents] of Object.entries(files)) {
    writeFileSync(new URL(`../../${folder}/${name}`, import.meta.url), contents);
  }
}

const site = new Site(BOUNDS);
const palette = shapeLandscape(site);
for (const step of [buildBridge, buildInn, buildVillage, settleCountryside, growWilds]) step(site);
const kit = assembleKit(site, palette);
write("maps/portals", portalMaps(site, kit));
// Last, because the tilesets grow as they are used.
write("maps/demo", { ...site.files(), "kit.json": `${JSON.stringify(kit)}\n` });
write("client/public", {
  "people.png": peopleSheet().toPng(),
  "mounts.png": mountsSheet().toPng(),
  "things.png": thingsSheet().toPng(),
  "favicon.png": favicon().toPng(),
});
