import type { Edit } from "../world/edits.ts";

// The stored format. It names surfaces, since their ids change when a map does. Changing it takes a migration.

export interface SavedFields {
  /** How many of the game's migrations they have been through. */
  readonly version: number;
  readonly values: Record<string, unknown>;
}

export interface SavedCharacter {
  readonly name: string;
  readonly map: string;
  readonly surface: string;
  readonly x: number;
  readonly z: number;
  readonly heading: number;
  readonly mount?: string;
  readonly seat?: string;
  readonly speedFactor: number;
  readonly isPlayer: boolean;
  readonly isDead: boolean;
  readonly fields: SavedFields;
  /** When each action can next be done, by the world's clock. */
  readonly cooldowns: Readonly<Record<string, number>>;
  /** Set when a transaction wrote this record, so that a room that missed the news can tell. */
  readonly transaction?: string;
  /** No login from before this time of the world's may resume. */
  readonly login: number;
  /** When it was last saved from a room, by the world's clock. */
  readonly playedAt?: number;
}

type Named<Kind> = Kind extends { surface: number } ? Omit<Kind, "surface"> & { readonly surface: string } : Kind;

export interface SavedEdit {
  readonly map: string;
  /** A later edit with the same key takes this one's place. */
  readonly key: string;
  readonly edit: Named<Edit>;
  readonly time: number;
}
