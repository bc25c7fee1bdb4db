/** Custom properties by name, typed as in Tiled. A property of a custom class is a nested record. */
export type Properties = Readonly<Record<string, unknown>>;

/** Finds a property by its name in any letter case. */
export function propertyOf(properties: Properties, name: string): unknown {
  const wanted = name.toLowerCase();
  const key = Object.keys(properties).findLast((candidate) => candidate.trim().toLowerCase() === wanted);
  return key === undefined ? undefined : properties[key];
}

/** Older maps, and people in a hurry, write booleans as text. */
export const isTrue = (value: unknown): boolean =>
  value === true || value === 1 || (typeof value === "string" && /^\s*(true|1)\s*$/i.test(value));

export const isSet = (properties: Properties, name: string): boolean => isTrue(propertyOf(properties, name));

/** A number, or text that spells one; anything else is NaN. */
export const toNumber = (value: unknown): number =>
  typeof value === "number" || (typeof value === "string" && value.trim() !== "") ? Number(value) : Number.NaN;
