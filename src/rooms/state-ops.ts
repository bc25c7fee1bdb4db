import { encode, OPERATION } from "@colyseus/schema";
import { CharacterState, EditState, RegionState } from "../protocol/state.ts";

// The operations that a Colyseus client decodes into a RegionState. The library's encoder makes one patch for a whole
// room, or walks the state again for each client. These are made once, and put together as each client needs them.

const SWITCH_TO_STRUCTURE = 255;

/** The structures that every state has, by their numbers. A map's entries take the numbers from FIRST_SLOT on. */
const STRUCTURES = { root: 0, characters: 1, edits: 2 } as const;
export const FIRST_SLOT = 3;

export type MapName = "characters" | "edits";
export type Values = Readonly<Record<string, unknown>>;

/** An entry of one of the state's maps. Its slot is both its number as a structure and its index in the map. */
export interface Placed {
  readonly map: MapName;
  readonly key: string;
  readonly slot: number;
}

interface Field {
  readonly index: number;
  readonly name: string;
  readonly write: (bytes: Uint8Array, value: unknown, cursor: { offset: number }) => void;
}

function fieldsOf(schema: object): Field[] {
  const { [(Symbol as { metadata?: symbol }).metadata as symbol]: metadata } = schema as Record<symbol, object>;
  const declared: { index: number; name: string; type: keyof typeof encode }[] = Object.values(metadata);
  return declared.map(({ index, name, type }) => ({ index, name, write: encode[type] as Field["write"] }));
}

const FIELDS = { root: fieldsOf(RegionState), characters: fieldsOf(CharacterState), edits: fieldsOf(EditState) };

/** Far more than any one entry takes. */
const bytes = new Uint8Array(1024 * 1024);
const cursor = { offset: 0 };

function put(operation: number, number: number): void {
  bytes[cursor.offset++] = operation;
  encode.number(bytes, number, cursor);
}

function putFields(fields: readonly Field[], slot: number, values: Values, before: Values | undefined): void {
  put(SWITCH_TO_STRUCTURE, slot);
  for (const { index, name, write } of fields) {
    const value = values[name];
    if (value === before?.[name]) continue;
    bytes[cursor.offset++] = OPERATION.ADD | index;
    write(bytes, value, cursor);
  }
}

function taken(): Uint8Array {
  const ops = bytes.slice(0, cursor.offset);
  cursor.offset = 0;
  return ops;
}

/** A state with empty maps. */
export function openingOps(): Uint8Array {
  for (const { index, name } of FIELDS.root)
    if (name in STRUCTURES) put(OPERATION.ADD | index, STRUCTURES[name as MapName]);
  return taken();
}

export function versionOps(version: number): Uint8Array {
  putFields(FIELDS.root, STRUCTURES.root, { version }, undefined);
  return taken();
}

export function addOps({ map, key, slot }: Placed, values: Values): Uint8Array {
  put(SWITCH_TO_STRUCTURE, STRUCTURES[map]);
  put(OPERATION.ADD, slot);
  encode.string(bytes, key, cursor);
  encode.number(bytes, slot, cursor);
  putFields(FIELDS[map], slot, values, undefined);
  return taken();
}

/** Without `before`, every field is written. */
export function updateOps({ map, slot }: Placed, values: Values, before: Values | undefined): Uint8Array {
  putFields(FIELDS[map], slot, values, before);
  return taken();
}

export function removeOps({ map, slot }: Placed): Uint8Array {
  put(SWITCH_TO_STRUCTURE, STRUCTURES[map]);
  put(OPERATION.DELETE, slot);
  return taken();
}
