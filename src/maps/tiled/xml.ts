import { XMLParser } from "fast-xml-parser";

type Json = Record<string, unknown>;

interface Element {
  readonly tag: string;
  readonly attributes: Record<string, string | undefined>;
  readonly children: Element[];
  readonly text: string;
}

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  parseTagValue: false,
  trimValues: false,
  ignoreDeclaration: true,
  ignorePiTags: true,
  // Also turns on numeric references, which Tiled writes for line breaks and tabs.
  htmlEntities: true,
  // The parser builds text a character at a time, which takes gigabytes for a large layer. These come back raw.
  stopNodes: ["..data", "..chunk"],
});

const LAYER_TYPES = new Map([
  ["layer", "tilelayer"],
  ["objectgroup", "objectgroup"],
  ["imagelayer", "imagelayer"],
  ["group", "group"],
]);

/** Reads a map, tileset or template in Tiled's XML into the shape of Tiled's JSON. Attributes stay text. */
export function xmlToJson(text: string): Json {
  const [root] = elementsOf(parser.parse(text, true));
  return { ...convert(root), type: root.tag };
}

function elementsOf(nodes: Json[]): Element[] {
  return nodes.flatMap((node) => {
    const [tag] = Object.keys(node);
    if (tag === "#text") return [];
    const content = node[tag] as Json[];
    const text = content.map((child) => child["#text"] ?? "").join("");
    return { tag, attributes: (node[":@"] ?? {}) as Element["attributes"], children: elementsOf(content), text };
  });
}

function convert(element: Element): Json {
  const json: Json = { ...element.attributes };
  const append = (key: string, value: Json): void => {
    json[key] = Array.isArray(json[key]) ? json[key] : [];
    (json[key] as Json[]).push(value);
  };
  for (const child of element.children) {
    const { tag, attributes } = child;
    if (element.tag === "template" || (element.tag === "tile" && tag === "objectgroup")) json[tag] = convert(child);
    else if (LAYER_TYPES.has(tag)) append("layers", { ...convert(child), type: LAYER_TYPES.get(tag) });
    else if (tag === "tileset" || tag === "tile" || tag === "object") append(`${tag}s`, convert(child));
    else if (tag === "properties") json.properties = propertiesOf(child);
    else if (tag === "data") Object.assign(json, attributes, dataOf(child));
    else if (tag === "image") Object.assign(json, imageOf(child));
    else if (tag === "animation") json.animation = child.children.map((frame) => frame.attributes);
    else if (tag === "tileoffset") json.tileoffset = attributes;
    else if (tag === "polygon" || tag === "polyline") json[tag] = pointsOf(child);
    else if (tag === "ellipse" || tag === "capsule" || tag === "point") json[tag] = true;
  }
  return json;
}

function dataOf({ tag, text: raw }: Element): Json {
  if (!/[<&]/.test(raw)) return { data: raw };
  const [{ children, text }] = elementsOf(parser.parse(`<raw>${raw}</raw>`));
  if (tag === "data" && children[0]?.tag === "chunk") {
    const chunks = children.filter((child) => child.tag === "chunk");
    return { chunks: chunks.map((chunk) => ({ ...chunk.attributes, ...dataOf(chunk) })) };
  }
  if (children.some((child) => child.tag !== "tile")) throw new Error(`<${tag}> holds something other than tiles`);
  return { data: children.length > 0 ? children.map((tile) => Number(tile.attributes.gid ?? 0)) : text };
}

function imageOf({ attributes: { source = "", width, height, trans } }: Element): Json {
  return { image: source, imagewidth: width, imageheight: height, transparentcolor: trans };
}

function pointsOf({ attributes: { points = "" } }: Element): Json[] {
  return (points.match(/\S+/g) ?? []).map((pair) => {
    const [x, y] = pair.split(",");
    return { x, y };
  });
}

const propertiesOf = ({ children }: Element): Json =>
  Object.fromEntries(children.map((property) => [property.attributes.name, propertyValue(property)]));

function propertyValue({ attributes, children, text }: Element): unknown {
  const { type, value = text } = attributes;
  if (type === "class") return children.length > 0 ? propertiesOf(children[0]) : {};
  if (type === "list")
    return children.map((item) => ({ type: item.attributes.type ?? "string", value: propertyValue(item) }));
  if (type === "bool") return value.toLowerCase() === "true" || value === "1";
  return type === "int" || type === "float" || type === "object" ? Number(value) : value;
}
