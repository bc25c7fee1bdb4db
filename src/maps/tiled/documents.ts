import { dirname, resolve } from "node:path";
import { z } from "zod";
import { messageOf } from "../../world/message-of.ts";
import { type Budget, checkCount, LIMITS } from "../limits.ts";
import { briefly, MapError, type Source } from "../map-error.ts";
import type { Properties } from "../properties.ts";
import { readText } from "../read-text.ts";
import { xmlToJson } from "./xml.ts";

// The parts of Tiled's JSON format that Footfall reads. XML arrives in the same shape, with numbers as text.

/** Far beyond any map, but near enough that sums stay finite and a step of one cell still counts. */
const FARTHEST_PIXEL = 2 ** 48;

const number = z.coerce.number();
const within = (min: number, max: number): z.ZodType<number> =>
  number.transform((value) => Math.min(Math.max(value, min), max));
export const pixels = within(-FARTHEST_PIXEL, FARTHEST_PIXEL);
const whole = number.int();
const count = whole.nonnegative();
const size = whole.positive();
const flag = z.union([z.boolean(), z.stringbool()]);
const name = z.string().max(LIMITS.textLength, `the limit is ${LIMITS.textLength} characters`);
const text = name.default("");
const point = z.object({ x: pixels, y: pixels });
const record = z.record(z.string(), z.unknown());
const list = z.custom<unknown[]>(Array.isArray, "expected a list");

/** Looked over first, since a fault is kept for each wrong item, and bare numbers count toward no limit. */
export const listOf = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  list
    .refine((items) => items.every((one): boolean => one instanceof Object), "expected a list of objects")
    .pipe(z.array(item));

const isShallow = (value: unknown, depth: number): boolean =>
  typeof value !== "object" || (depth >= 0 && Object.values(value ?? {}).every((part) => isShallow(part, depth - 1)));

/** A list since Tiled 1.2, and a record before. */
const properties = z
  .union([
    listOf(z.object({ name: z.string(), value: z.unknown().optional() })).transform(
      (entries): Properties => Object.fromEntries(entries.map(({ name, value }) => [name, value])),
    ),
    record,
  ])
  .nullish()
  .transform((found): Properties => found ?? {})
  .refine((found) => Object.keys(found).length <= LIMITS.properties, `the limit is ${LIMITS.properties} properties`)
  .refine(
    (found) => Object.keys(found).every((key) => key.length <= LIMITS.textLength),
    `the limit for a name is ${LIMITS.textLength} characters`,
  )
  .refine((found) => isShallow(found, LIMITS.nesting), `a value is nested more than ${LIMITS.nesting} deep`);

/** Nothing has a default, because what an object leaves out comes from its template. */
export const ObjectDocument = z
  .object({
    id: count,
    name,
    type: name,
    class: name,
    template: z.string(),
    x: pixels,
    y: pixels,
    width: pixels,
    height: pixels,
    rotation: number.transform((degrees) => degrees % 360),
    gid: count.max(0xffff_ffff),
    visible: flag,
    point: flag,
    ellipse: flag,
    capsule: flag,
    polygon: listOf(point),
    polyline: listOf(point),
    properties,
  })
  .partial();

const picture = { image: z.string().optional(), imagewidth: count.default(0), imageheight: count.default(0) };

const TileDocument = z.object({
  id: count,
  type: text,
  class: text,
  properties,
  ...picture,
  x: count.default(0),
  y: count.default(0),
  width: count.optional(),
  height: count.optional(),
  objectgroup: z.object({ objects: list.default([]) }).nullish(),
  animation: listOf(z.object({ tileid: count, duration: count })).optional(),
});

/** Before Tiled 1.2, tiles and their properties were two records by tile id. */
function withTileList(tileset: unknown): unknown {
  const byId = z.record(z.string(), record).default({});
  const { data } = z.looseObject({ tiles: byId, tileproperties: byId }).safeParse(tileset);
  if (!data) return tileset;
  const ids = Object.keys({ ...data.tiles, ...data.tileproperties });
  return { ...data, tiles: ids.map((id) => ({ ...data.tiles[id], id, properties: data.tileproperties[id] })) };
}

export const TilesetDocument = z.preprocess(
  withTileList,
  z.object({
    name: text,
    tilewidth: count,
    tileheight: count,
    tilecount: count.default(0),
    columns: count.default(0),
    margin: count.default(0),
    spacing: count.default(0),
    ...picture,
    transparentcolor: z.string().optional(),
    objectalignment: text,
    tileoffset: z.object({ x: pixels.default(0), y: pixels.default(0) }).default({ x: 0, y: 0 }),
    tiles: listOf(TileDocument).default([]),
  }),
);

const TilesetReference = z.looseObject({ firstgid: size, source: z.string().optional() });

export const TemplateDocument = z.object({ object: ObjectDocument, tileset: TilesetReference.optional() });

const data = z.union([z.string(), list]);

export const LayerName = z.object({ name: text });

export const LayerDocument = LayerName.extend({
  type: z.enum(["tilelayer", "objectgroup", "imagelayer", "group"]),
  class: text,
  properties,
  visible: flag.default(true),
  opacity: within(0, 1).default(1),
  offsetx: pixels.default(0),
  offsety: pixels.default(0),
  width: count.optional(),
  height: count.optional(),
  encoding: z.enum(["csv", "base64"]).optional(),
  compression: z.enum(["", "zlib", "gzip", "zstd"]).default(""),
  data: data.optional(),
  chunks: listOf(z.object({ x: whole, y: whole, width: size, height: size, data })).optional(),
  objects: listOf(ObjectDocument).default([]),
  // Read one level at a time, so that nesting is counted and a fault is named by its layer.
  layers: list.default([]),
});

export const MapDocument = z.object({
  orientation: z.string(),
  infinite: flag.default(false),
  width: count,
  height: count,
  tilewidth: size,
  tileheight: size,
  backgroundcolor: z.string().optional(),
  properties,
  tilesets: listOf(TilesetReference).default([]),
  layers: list.default([]),
});

export type ObjectDocument = z.infer<typeof ObjectDocument>;
export type TileDocument = z.infer<typeof TileDocument>;
export type TilesetDocument = z.infer<typeof TilesetDocument>;
export type TilesetReference = z.infer<typeof TilesetReference>;
export type LayerDocument = z.infer<typeof LayerDocument>;
export type MapDocument = z.infer<typeof MapDocument>;

export function parseAs<T>(schema: z.ZodType<T>, kind: string, source: Source, value: unknown): T {
  const { data: parsed, error } = schema.safeParse(value);
  if (!error) return parsed;
  const [{ path, message }] = error.issues;
  const field = path.length > 0 ? `${z.core.toDotPath(path)}: ` : "";
  throw new MapError(source, `it is not a Tiled ${kind} that can be read (${briefly(field + message)}).`);
}

const XML_SYNTAX = { format: "XML", openers: "<", elements: "tags", parse: xmlToJson };
const JSON_SYNTAX = { format: "JSON", openers: "{[", elements: "objects and lists", parse: JSON.parse };

function countIn(content: string, characters: string): number {
  let count = 0;
  for (const character of characters) {
    for (let at = content.indexOf(character); at >= 0; at = content.indexOf(character, at + 1)) count++;
  }
  return count;
}

/** Tiled lets any of its files have any extension, so the first character tells XML from JSON. */
export async function readDocument<T>(schema: z.ZodType<T>, kind: string, file: string, budget: Budget): Promise<T> {
  const content = (await readText(file)).trimStart();
  budget.text.spend({ file }, content.length);
  if (content === "") throw new MapError({ file }, "the file is empty.");
  const { format, openers, elements, parse } = content.startsWith("<") ? XML_SYNTAX : JSON_SYNTAX;
  checkCount({ file }, countIn(content, openers), LIMITS.fileElements, `${elements} in one file`);
  let value: unknown;
  try {
    value = parse(content);
  } catch (error) {
    throw new MapError({ file }, `it is not valid ${format} (${briefly(messageOf(error))}).`);
  }
  return parseAs(schema, kind, { file }, value);
}

/** The absolute path of a file that another file names, perhaps with Windows separators. */
export const resolveFrom = (file: string, reference: string): string =>
  resolve(dirname(file), reference.replaceAll("\\", "/"));
