import { centreOf, type Point } from "../../world/geometry.ts";
import type { Direction } from "../../world/surface.ts";
import { DIRECTIONS } from "../draft.ts";
import { LIMITS } from "../limits.ts";
import { quote } from "../map-error.ts";
import { isSet, type Properties, propertyOf, toNumber } from "../properties.ts";
import type { Layer } from "../tiled/tiled-map.ts";
import { warningAt } from "../warnings.ts";
import type { MapObject } from "../world.ts";

interface Subject {
  readonly name: string;
  readonly class: string;
  readonly properties: Properties;
  readonly layer: string;
  readonly at?: Point;
}

/**
 * Reads the properties of one object or group, and words the warnings about it. Tiled does not save a class
 * member that is left alone, so the fallbacks must be the defaults in maps/footfall.tiled-project.
 */
export class Fields {
  private readonly subject: Subject;
  private readonly warnings: string[];

  private constructor(subject: Subject, warnings: string[]) {
    this.subject = subject;
    this.warnings = warnings;
  }

  static ofObject(object: Omit<MapObject, "surface">, warnings: string[]): Fields {
    return new Fields({ ...object, at: centreOf(object.shape) }, warnings);
  }

  static ofGroup(group: Layer, warnings: string[]): Fields {
    return new Fields({ ...group, layer: group.name }, warnings);
  }

  /** `mistake` continues a sentence that starts with the subject. */
  warn(mistake: string): undefined {
    const { layer, at, name, class: kind } = this.subject;
    const noun = /^[\w -]{1,32}$/.test(kind) ? kind.replace(/^stairs$/i, "flight") : "object";
    const label = `${noun}${name ? ` ${quote(name)}` : ""}`;
    this.warnings.push(warningAt(layer, at, `the ${label} ${mistake}`));
  }

  /** Its name, unless that is missing, unfit or in `taken`; then one made from `spare`. Adds it to `taken`. */
  claimName(taken: Set<string>, spare: string): string {
    const wanted = this.subject.name.trim();
    const fault = taken.has(wanted) ? "has a duplicate id" : faultOfName(wanted);
    let name = wanted === "" || fault ? spare : wanted;
    for (let copy = taken.size; taken.has(name); copy++) name = `${spare}-${copy}`;
    if (fault) this.warn(`${fault}; it is called ${quote(name)} instead.`);
    taken.add(name);
    return name;
  }

  flag(name: string): boolean {
    return isSet(this.subject.properties, name);
  }

  text(name: string): string {
    const value = propertyOf(this.subject.properties, name);
    const text = typeof value === "string" || typeof value === "number" ? String(value) : "";
    if (text.length <= LIMITS.textLength) return text.trim();
    return this.warn(`has ${name} of more than ${LIMITS.textLength} characters; it is ignored.`) ?? "";
  }

  number(name: string, min: number, max: number): number | undefined {
    return this.checked(name, `a number from ${min} to ${max}`, (value) => value >= min && value <= max);
  }

  whole(name: string, min: number, max: number): number | undefined {
    const isValid = (value: number): boolean => Number.isInteger(value) && value >= min && value <= max;
    return this.checked(name, `a whole number from ${min} to ${max}`, isValid);
  }

  direction(name: string, fallback: Direction): Direction {
    const text = this.text(name);
    const direction = DIRECTIONS.find((candidate) => candidate === text.toLowerCase());
    if (text && !direction)
      this.warn(`has ${name} = ${quote(text)}, not ${DIRECTIONS.join(", ")}; ${fallback} is used.`);
    return direction ?? fallback;
  }

  private checked(name: string, expected: string, isValid: (value: number) => boolean): number | undefined {
    const text = this.text(name);
    if (text === "") return undefined;
    const value = toNumber(text);
    return isValid(value) ? value : this.warn(`has ${name} = ${quote(text)}, which is not ${expected}; it is ignored.`);
  }
}

/** Names go into addresses, logs and the database, none of which takes every character. */
export function faultOfName(name: string): string | undefined {
  if (name.length > LIMITS.nameLength) return `has a name over ${LIMITS.nameLength} characters long`;
  return /[\p{Cc}\p{Cs}]/u.test(name) ? "has a control character in its name" : undefined;
}

export const isOfClass = (object: { class: string }, ...names: string[]): boolean =>
  names.includes(object.class.trim().toLowerCase());
