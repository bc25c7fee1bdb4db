/** The scale of the sprite sheets, and of Phaser's world. */
export const PIXELS_PER_M = 16;

/** The sheets in `public/`, by file name. */
export const SHEETS = {
  people: { frameWidth: 24, frameHeight: 32 },
  mounts: { frameWidth: 48, frameHeight: 48 },
  things: { frameWidth: 32, frameHeight: 32 },
} as const;

/** A row for each outfit and direction. */
export const PEOPLE = {
  columns: 20,
  directions: 4,
  /** From the top of a frame, as a fraction: the feet, and the middle of someone lying. */
  feet: 28 / 32,
  lyingMiddle: 16 / 32,
} as const;

/** The outfits of each kind of character, and how high its head is. */
export const LOOKS = {
  player: { first: 0, count: 6, headM: 1.55 },
  villager: { first: 6, count: 3, headM: 1.55 },
  skeleton: { first: 9, count: 1, headM: 1.55 },
  wolf: { first: 10, count: 1, headM: 1.15 },
} as const;

/** Each animation's first column and length. */
export const CLIPS = {
  idle: { first: 0, count: 2 },
  walk: { first: 2, count: 4 },
  run: { first: 6, count: 4 },
  attack: { first: 10, count: 3 },
  sit: { first: 13, count: 1 },
  lie: { first: 14, count: 1 },
  ride: { first: 15, count: 1 },
  row: { first: 16, count: 2 },
  cast: { first: 18, count: 2 },
} as const;

/** A row for each mount and direction: one idle frame, then the moving ones. */
export const MOUNT_SHEET = { columns: 5, directions: 8, ground: 32 / 48 } as const;

/** Chairs and beds have four frames each, from east clockwise. */
export const THING_FRAME = {
  chair: 0,
  bed: 4,
  hitchingPost: 8,
  mooringPost: 9,
  door: 10,
  lockedDoor: 11,
  tread: 12,
  ramp: 13,
  shadow: 14,
  woodenTread: 15,
} as const;

const HORSE = { index: 0, clip: "ride", saddlePixels: 9, strideM: 4.5, post: THING_FRAME.hitchingPost } as const;
const BOAT = { index: 1, clip: "row", saddlePixels: -1, strideM: 4, post: THING_FRAME.mooringPost } as const;

/** A mount that the sheet does not have is drawn as a horse. */
export const mountLook = (name: string): typeof HORSE | typeof BOAT => (name === "boat" ? BOAT : HORSE);
