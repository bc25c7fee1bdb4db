import type { SavedFields } from "../../storage/records.ts";
import type { Fields, FieldsDefinition } from "./definition.ts";

/** Characters of JSON. The synced part is sent to everyone in sight whenever it changes. */
const MAX_SYNCED = 2048;
const MAX_TOTAL = 256 * 1024;
const MAX_DEPTH = 32;

/** Makes, changes, stores and upgrades characters' fields. They are frozen, so that no change goes unnoticed. */
export class FieldRules {
  private readonly defaults: Fields;
  private readonly syncedNames: readonly string[];
  private readonly migrations: NonNullable<FieldsDefinition["migrations"]>;
  private readonly syncedTexts = new WeakMap<Fields, string>();

  constructor({ synced = {}, private: hidden = {}, migrations = [] }: FieldsDefinition = {}) {
    const twice = Object.keys(synced).find((name) => Object.hasOwn(hidden, name));
    if (twice) throw new RangeError(`The field "${twice}" cannot be both synced and private.`);
    this.defaults = frozenCopy({ ...synced, ...hidden }, "fields");
    this.syncedNames = Object.keys(synced);
    this.migrations = migrations;
    this.assertSmall(this.defaults);
  }

  /** Throws, and changes nothing, unless every change is to a known field and would survive being saved. */
  changed(fields: Fields, changes: Fields): Fields {
    const unknown = Object.keys(changes).find((name) => !Object.hasOwn(this.defaults, name));
    if (unknown !== undefined) throw new RangeError(`The game has no field named ${JSON.stringify(unknown)}.`);
    const next = Object.freeze({ ...fields, ...frozenCopy(changes, "fields") });
    const isSimple = Object.values(changes).every((value) => typeof value === "number" || typeof value === "boolean");
    const text = this.syncedNames.some((name) => Object.hasOwn(changes, name))
      ? undefined
      : this.syncedTexts.get(fields);
    if (text !== undefined) this.syncedTexts.set(next, text);
    if (!isSimple) this.assertSmall(next);
    return next;
  }

  syncedText(fields: Fields): string {
    let text = this.syncedTexts.get(fields);
    if (text === undefined) {
      text = JSON.stringify(Object.fromEntries(this.syncedNames.map((name) => [name, fields[name]])));
      this.syncedTexts.set(fields, text);
    }
    return text;
  }

  /** Whole, so that a migration finds every field of its version. */
  saved(values?: Fields): SavedFields {
    return { version: this.migrations.length, values: { ...this.defaults, ...values } };
  }

  /** New fields get their first values. Fields that the game no longer names are kept, in case it names them again. */
  restored({ version, values }: SavedFields): Fields {
    if (version > this.migrations.length) {
      throw new RangeError(
        `Stored fields are at version ${version}, and this game has only ${this.migrations.length} migrations.`,
      );
    }
    const upgraded = this.migrations.slice(version).reduce((stored, migrate) => migrate(stored), { ...values });
    return frozenCopy({ ...this.defaults, ...upgraded }, "fields");
  }

  private assertSmall(fields: Fields): void {
    if (this.syncedText(fields).length > MAX_SYNCED || JSON.stringify(fields).length > MAX_TOTAL) {
      throw new RangeError(`As JSON, synced fields may have ${MAX_SYNCED} characters, and all fields ${MAX_TOTAL}.`);
    }
  }
}

export const checkedPayload = (payload: unknown): unknown =>
  payload === undefined ? undefined : frozenCopy(payload, "The message");

/** Refuses what JSON would lose or alter. */
export function frozenCopy<Value>(value: Value, path: string, depth = 0): Value {
  // JSON drops the sign of -0, and a copy in another process has to compare equal.
  if (value === 0) return 0 as Value;
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return value;
  const copy = ([key, item]: [string | number, unknown]): unknown => frozenCopy(item, `${path}.${key}`, depth + 1);
  if (depth > MAX_DEPTH) throw new RangeError(`${path} is nested more than ${MAX_DEPTH} deep.`);
  if (Array.isArray(value)) return Object.freeze([...value.entries()].map(copy)) as Value;
  if (typeof value !== "object" || ![Object.prototype, null].includes(Object.getPrototypeOf(value))) {
    throw new TypeError(
      `${path} is ${String(value)}, which JSON cannot hold. Use null, text, numbers, arrays and plain objects.`,
    );
  }
  return Object.freeze(Object.fromEntries(Object.entries(value).map((entry) => [entry[0], copy(entry)]))) as Value;
}
