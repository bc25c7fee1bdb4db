import type { MediumName } from "../world/cells.ts";

/** How a character moves, on foot or on one kind of mount. Metres, seconds and radians. */
export interface Gait {
  readonly medium: MediumName;
  readonly speed: number;
  readonly sprintSpeed: number;
  readonly reverseSpeed: number;
  readonly acceleration: number;
  readonly turnRate: number;
  /**
   * The tightest arc it takes while moving; where that does not fit, it halts and turns on the spot.
   * At 0 it faces a new heading at once, and `turnRate` only paces a held turn key.
   */
  readonly turnRadius: number;
}

export interface Gaits {
  readonly foot: Gait;
  readonly mounts: Readonly<Record<string, Gait>>;
}

const degrees = (angle: number): number => (angle * Math.PI) / 180;

export const DEFAULT_GAITS: Gaits = {
  foot: {
    medium: "land",
    speed: 3,
    sprintSpeed: 4.5,
    reverseSpeed: 1.5,
    acceleration: 6,
    turnRate: degrees(180),
    turnRadius: 0,
  },
  mounts: {
    horse: {
      medium: "outdoors",
      speed: 9,
      sprintSpeed: 13.5,
      reverseSpeed: 1.5,
      acceleration: 6,
      turnRate: degrees(150),
      turnRadius: 0.7,
    },
    boat: {
      medium: "water",
      speed: 4,
      sprintSpeed: 6,
      reverseSpeed: 1,
      acceleration: 3,
      turnRate: degrees(90),
      turnRadius: 1.2,
    },
  },
};

/** What decides a character's gait. */
export interface Rider {
  readonly mount: string | undefined;
  /** Scales speeds and turning alike, so a hasted horse takes the same arcs. */
  readonly speedFactor: number;
}

export function gaitOf(gaits: Gaits, { mount, speedFactor }: Rider): Gait {
  const gait = mount === undefined ? gaits.foot : gaits.mounts[mount];
  if (speedFactor === 1) return gait;
  return {
    ...gait,
    speed: gait.speed * speedFactor,
    sprintSpeed: gait.sprintSpeed * speedFactor,
    reverseSpeed: gait.reverseSpeed * speedFactor,
    turnRate: gait.turnRate * speedFactor,
  };
}

export const topSpeed = (gait: Gait, sprint: boolean): number => (sprint ? gait.sprintSpeed : gait.speed);

export const turnsAtOnce = (gait: Gait): boolean => gait.turnRadius === 0;
