import assert from "node:assert/strict";
import { loadWorld } from "../../src/maps/load-world.ts";
import { SAMPLE_MAPS } from "../fuzz/sample-maps.ts";
import { IMAGE, writeFiles } from "../support/tiled-fixtures.ts";

const textOf = (content) => (typeof content === "string" ? content : JSON.stringify(content, null, 1));
const eachText = (change) => (files) =>
  files.map(([name, content]) => [name, content === IMAGE ? content : change(textOf(content))]);

/** Moves the tileset and its image into a folder, and spells the way there with this separator. */
const withArtIn = (folder, separator) => (files) => {
  const way = `${folder}/`.replaceAll("/", separator);
  return files.map(([name, content]) => {
    if (name.startsWith("sheet")) return [`${folder}/${name}`, content];
    const escaped = typeof content === "string" ? way : JSON.stringify(way).slice(1, -1);
    return [name, textOf(content).replaceAll('"sheet.', `"${escaped}sheet.`)];
  });
};

const HABITS = {
  "a byte order mark": eachText((text) => `\ufeff${text}`),
  "CRLF line ends": eachText((text) => text.replaceAll("\n", "\r\n")),
  "backslashes in paths": withArtIn("art/tiles", "\\"),
  "spaces and accents in paths": withArtIn("mes décors/Ünter 地図 #1 100%", "/"),
  "properties typed as strings": eachText((text) =>
    text.replace(/"value": (true|false|[\d.]+)/g, '"value": "$1"').replace(/(<property [^>]*)type="(int|bool)"/g, "$1"),
  ),
};

async function understood(files) {
  const { fingerprint, places, portals, spawn, warnings } = await loadWorld(writeFiles(Object.fromEntries(files)));
  return { fingerprint, places, portals, spawn, warnings };
}

describe("a map as people save it", () => {
  for (const [habit, resave] of Object.entries(HABITS)) {
    it(`loads the same with ${habit}`, async () => {
      for (const sample of new Set(SAMPLE_MAPS)) {
        const files = Object.entries({ ...sample, "sheet.png": IMAGE });
        assert.deepEqual(await understood(resave(files)), await understood(files), files[0][0]);
      }
    });
  }

  it("is refused with the remedy if it is not UTF-8, rather than have its names garbled", async () => {
    const { "map.tmx": text } = SAMPLE_MAPS.find((sample) => "map.tmx" in sample);
    for (const encoding of ["latin1", "utf16le"]) {
      const path = writeFiles({ "map.tmx": Buffer.from(text.replace("gate", "entrée"), encoding) });
      await assert.rejects(loadWorld(path), { name: "MapError", message: /Save it as UTF-8/ });
    }
  });
});
