import type { Rect } from "./geometry.ts";
import type { Spot } from "./surface.ts";

/** Blocks the cells of `area` while it is closed. Its spot is their centre. */
export interface Door extends Spot {
  readonly kind: "door";
  readonly id: string;
  readonly area: Rect;
  readonly open: boolean;
  readonly locked: boolean;
  /** Set on a door that closes by itself, this long after it opens. */
  readonly closeAfterMs?: number;
}

/** What is left out stays as it is. */
export type DoorState = Partial<Pick<Door, "open" | "locked">>;

/** Holds one character. It blocks nothing, so a character who cannot step away can stand in it. */
export interface Seat extends Spot {
  readonly kind: "chair" | "bed";
  readonly id: string;
  readonly heading: number;
}

/** Lends a mount to whoever uses it: a hitching post, or a mooring. The rider starts at its spot. */
export interface MountPoint extends Spot {
  readonly kind: "mount";
  readonly id: string;
  /** The name of the mount, such as `horse` or `boat`. */
  readonly mount: string;
  readonly heading: number;
}

/** What a character can use by id. */
export type Thing = Door | Seat | MountPoint;
