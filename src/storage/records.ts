import type { Edit } from "../world/edits.ts";

// The stored format. It names surfaces, since their ids change when a map does. Changing it takes a migration.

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
  readonly health: number;
  /** No login from before this time of the world's may resume. */
  readonly login: number;
}

type Named<Kind> = Kind extends { surface: number } ? Omit<Kind, "surface"> & { readonly surface: string } : Kind;

export interface SavedEdit {
  readonly map: string;
  /** A later edit with the same key takes this one's place. */
  readonly key: string;
  readonly edit: Named<Edit>;
  readonly time: number;
}
