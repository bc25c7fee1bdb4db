import assert from "node:assert/strict";
import { rmSync, symlinkSync } from "node:fs";
import { get } from "node:http";
import { dirname, join } from "node:path";
import { loadWorld } from "footfall";
import { joinStock, servers } from "../support/served.ts";
import { filled, IMAGE, TILESET, tiledMap, tiles, writeFiles } from "../support/tiled-fixtures.ts";

const SECRET = "the decoy's secret";
const pictureOf = (label) => Buffer.concat([IMAGE, Buffer.from(label)]);

/** A game's folder, with decoys in it and beside it, and a map that names each of these images. */
function writeProject(imagesIn) {
  const outside = dirname(writeFiles({ "photo.png": pictureOf(SECRET) }));
  const collection = {
    ...TILESET,
    firstgid: 100,
    image: undefined,
    tiles: imagesIn(outside).map((image, id) => ({ id, image })),
  };
  const path = writeFiles({
    "game/maps/town.tmj": tiledMap([tiles("floor", filled(4, 4))], { tilesets: [TILESET, collection] }),
    "game/maps/sheet.png": pictureOf("own"),
    "game/art/tree.png": pictureOf("tree"),
    "game/maps/keys.txt": SECRET,
    "game/maps/keys.png": SECRET,
    "game/maps/script.svg": `<svg>${SECRET}</svg>`,
    "photo.png": pictureOf(SECRET),
    "game-private/photo.png": pictureOf(SECRET),
  });
  const maps = dirname(path);
  symlinkSync(join(outside, "photo.png"), join(maps, "to-photo.png"));
  symlinkSync(join(maps, "keys.txt"), join(maps, "to-keys.png"));
  symlinkSync(outside, join(maps, "to-outside"));
  return { path, maps, outside };
}

async function filesOf(server) {
  const { mapHash } = (await joinStock(server)).received("room")[0];
  // Not `fetch`, which would tidy the path.
  return (path) =>
    new Promise((resolve) =>
      get({ host: "127.0.0.1", port: server.port, path: `/maps/${mapHash}/${path}` }, async (response) =>
        resolve({
          status: response.statusCode,
          type: response.headers["content-type"],
          body: Buffer.concat(await response.toArray()),
        }),
      ),
    );
}

describe("the files that a server publishes", () => {
  const serve = servers();

  it("are the map's own images, whatever paths the map names", async () => {
    const { path } = writeProject((outside) => [
      ...[
        "../art/tree.png",
        "../../photo.png",
        "..\\..\\photo.png",
        "../../game-private/photo.png",
        join(outside, "photo.png"),
      ],
      ...[
        "to-photo.png",
        "to-outside/photo.png",
        "to-keys.png",
        "keys.txt",
        "keys.png",
        "script.svg",
        "town.tmj",
        ".",
        "a\0.png",
      ],
    ]);
    const world = await loadWorld(path);
    assert.match(world.warnings.join("\n"), /"..\/..\/photo.png" is too far .* --image-root, and 12 more/);
    const file = await filesOf(await serve({ world }));
    assert.deepEqual(await file("images/0"), { status: 200, type: "image/png", body: pictureOf("own") });
    assert.deepEqual(await file("images/1"), { status: 200, type: "image/png", body: pictureOf("tree") });
    const others = [
      "images/2",
      "images/-1",
      "images/length",
      "images/..%2Fkeys.txt",
      "images/../keys.txt",
      "town.tmj",
      "rooms/..%2F..",
      "rooms/__proto__",
    ];
    for (const other of others) assert.equal((await file(other)).status, 404, other);
  });

  it("are as they were when the map was loaded", async () => {
    const { path, maps } = writeProject(() => []);
    const file = await filesOf(await serve({ world: await loadWorld(path) }));
    rmSync(join(maps, "sheet.png"));
    symlinkSync(join(maps, "keys.txt"), join(maps, "sheet.png"));
    assert.deepEqual((await file("images/0")).body, pictureOf("own"));
  });

  it("include the images beside a tileset that is far away, and those in a folder that the operator names", async () => {
    const tileset = writeFiles({ "sheet.tsj": TILESET, "sheet.png": IMAGE });
    const map = tiledMap([tiles("floor", filled(4, 4))], { tilesets: [{ firstgid: 1, source: tileset }] });
    const { images } = await loadWorld(writeFiles({ "game/maps/town.tmj": map }));
    assert.deepEqual(images, [join(dirname(tileset), "sheet.png")]);

    const { path, outside } = writeProject((folder) => [join(folder, "photo.png"), "../../photo.png"]);
    assert.deepEqual((await loadWorld(path, { imageRoot: outside })).images.slice(1), [join(outside, "photo.png")]);
    await assert.rejects(loadWorld(path, { imageRoot: join(outside, "none") }), /no such folder of images/);
  });
});
