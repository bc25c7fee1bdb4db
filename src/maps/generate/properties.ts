export type Properties = Readonly<Record<string, string | number | boolean>>;

/** Heights are floats even when whole; every other number here is a count. */
function typeOf(name: string, value: Properties[string]): string {
  if (typeof value === "number") return name === "height" ? "float" : "int";
  return typeof value === "boolean" ? "bool" : "string";
}

/** As Tiled saves them. */
export const propertiesJson = (properties: Properties | undefined): object[] | undefined =>
  properties && Object.entries(properties).map(([name, value]) => ({ name, type: typeOf(name, value), value }));
