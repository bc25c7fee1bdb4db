// Faults that show that the checker can fail. Each replaces one method of the real code while it is planted.
import { Movers } from "../src/movement/movers.ts";
import { Searches } from "../src/movement/searches.ts";
import { OtherCharacter } from "../src/sdk/display/other-character.ts";
import { Store } from "../src/storage/store.ts";
import { Terrain } from "../src/world/terrain.ts";
import type { Invariant } from "./checker/violation.ts";

interface PlantedFault {
  readonly fault: string;
  /** Returns a way to take it out again. */
  readonly plant: () => () => void;
}

type Method<Owner, Name extends keyof Owner> = Extract<Owner[Name], (...values: never[]) => unknown>;
type Replacement<Owner, Real extends (...values: never[]) => unknown> = (
  self: Owner,
  real: Real,
  ...values: Parameters<Real>
) => ReturnType<Real>;

const replacing =
  <Owner, Name extends keyof Owner>(
    { prototype }: { prototype: Owner },
    name: Name,
    replacement: Replacement<Owner, Method<Owner, Name>>,
  ): PlantedFault["plant"] =>
  () => {
    const real = prototype[name] as Method<Owner, Name>;
    prototype[name] = function (this: Owner, ...values: Parameters<typeof real>) {
      return replacement(this, real.bind(this) as typeof real, ...values);
    } as Owner[Name];
    return () => {
      prototype[name] = real;
    };
  };

/** By the invariant that each breaks. */
export const PLANTED_FAULTS: Readonly<Record<Invariant, PlantedFault>> = {
  walls: {
    fault: "the ground that a plan covers is never swept",
    plant: replacing(Movers, "advance", (_, advance, character, now) => {
      character.isPlanClear = true;
      advance(character, now);
    }),
  },
  speed: {
    fault: "sprinting is 2% too fast",
    plant: replacing(Movers, "gaitOf", (_, gaitOf, character) => {
      const gait = gaitOf(character);
      return { ...gait, sprintSpeed: 1.02 * gait.sprintSpeed };
    }),
  },
  floors: {
    fault: "whoever is put down is put on floor 0",
    plant: replacing(Terrain, "locate", (_, locate, spot) => ({ ...locate(spot), floor: 0 })),
  },
  owners: {
    fault: "a room that loses the race for a character is told that it won",
    plant: replacing(Store, "takeCharacter", (_, take, save) => take(save).then(() => true)),
  },
  seats: {
    fault: "a seat is not looked at before it is taken",
    plant: replacing(Movers, "sitterOf", () => undefined),
  },
  outcomes: {
    fault: "a goal that is still waiting for its search is dropped in silence",
    plant: replacing(Searches, "drop", (searches, _, character) => {
      searches.suspend(character);
      character.waiting = undefined;
    }),
  },
  convergence: {
    fault: "a client ignores every plan of someone else's that does not begin with a jump",
    plant: replacing(OtherCharacter, "redraw", (_, redraw, jumped) => (jumped ? redraw(true) : undefined)),
  },
  queues: {
    fault: "a map keeps every edit, and not just the latest of each thing",
    plant: replacing(Terrain, "apply", (terrain, apply, edit) => {
      apply(edit);
      terrain.edits.set(`edit ${terrain.version}`, edit);
    }),
  },
};
