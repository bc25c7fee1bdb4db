import { isUtf8 } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import { messageOf } from "../world/message-of.ts";
import { LIMITS } from "./limits.ts";
import { briefly, MapError } from "./map-error.ts";

export async function readBytes(file: string): Promise<Buffer> {
  const refuse = (error: NodeJS.ErrnoException): never => {
    throw new MapError({ file }, error.code === "ENOENT" ? "there is no such file." : briefly(messageOf(error)));
  };
  const stats = await stat(file).catch(refuse);
  if (!stats.isFile()) throw new MapError({ file }, "it is not a file.");
  if (stats.size > LIMITS.fileBytes) {
    throw new MapError({ file }, `it has ${stats.size} bytes; the limit is ${LIMITS.fileBytes}.`);
  }
  return readFile(file).catch(refuse);
}

/** Reads a map, a tileset or a template as UTF-8, without its byte order mark. */
export async function readText(file: string): Promise<string> {
  const bytes = await readBytes(file);
  if (!isUtf8(bytes)) throw new MapError({ file }, "it is not UTF-8 text. Save it as UTF-8, as Tiled does.");
  return new TextDecoder().decode(bytes);
}
