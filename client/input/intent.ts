import type { SteerInput } from "footfall/client";

/** Where a control is pushed: `x` right and `z` down the screen, each from -1 to 1. */
export interface Push {
  readonly x: number;
  readonly z: number;
  readonly sprint: boolean;
  readonly reverse: boolean;
}

/** A stick nearer its middle than this is at rest. */
const DEAD_ZONE = 0.25;

const KEYS = {
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  up: ["KeyW", "ArrowUp"],
  down: ["KeyS", "ArrowDown"],
  sprint: ["ShiftLeft", "ShiftRight"],
  reverse: ["KeyR"],
};
export const MOVEMENT_KEYS: ReadonlySet<string> = new Set(Object.values(KEYS).flat());

/** In the standard gamepad layout. */
export const PAD_BUTTONS = {
  sprint: 0,
  use: 1,
  attack: 2,
  heal: 3,
  reverse: 6,
  gallop: 7,
  up: 12,
  down: 13,
  left: 14,
  right: 15,
} as const;

/** `held` has the `code` of each key that is down. */
export function pushOfKeys(held: ReadonlySet<string>): Push {
  const down = (name: keyof typeof KEYS): boolean => KEYS[name].some((code) => held.has(code));
  return {
    x: Number(down("right")) - Number(down("left")),
    z: Number(down("down")) - Number(down("up")),
    sprint: down("sprint"),
    reverse: down("reverse"),
  };
}

export function pushOfPad({ axes: [x = 0, z = 0], buttons }: Pick<Gamepad, "axes" | "buttons">): Push {
  const down = (name: keyof typeof PAD_BUTTONS): boolean => buttons[PAD_BUTTONS[name]]?.pressed ?? false;
  return {
    x: Number(down("right")) - Number(down("left")) || x,
    z: Number(down("down")) - Number(down("up")) || z,
    sprint: down("sprint") || down("gallop"),
    reverse: down("reverse"),
  };
}

/** What the controls ask for together: the first that is pushed gives the heading. Undefined when all are at rest. */
export function steerOf(pushes: readonly Push[], isMounted: boolean): SteerInput | undefined {
  const pushed = pushes.find(({ x, z }) => Math.hypot(x, z) > DEAD_ZONE);
  const isReversing = isMounted && pushes.some(({ reverse }) => reverse);
  if (!pushed && !isReversing) return undefined;
  return {
    heading: pushed && Math.atan2(pushed.z, pushed.x),
    forward: isReversing ? -1 : 1,
    sprint: pushes.some(({ sprint }) => sprint),
  };
}
