import { changeHealth, strike } from "../movement/combat.ts";
import { contains } from "../world/geometry.ts";
import type { Location } from "./atlas.ts";
import type { Arrival, Commands } from "./calls.ts";
import type { Resident } from "./resident.ts";
import type { RoomContext } from "./room-context.ts";

/** Tells whether the character got there. */
type Send = (resident: Resident, arrival: Arrival) => Promise<boolean>;

/** What can be done to a character from outside its room. */
export function commandsOf({ area, game, tract }: RoomContext, send: Send): Commands {
  const { atlas } = game;
  const locate = (to: Parameters<Commands["teleport"]>[1]): Location => {
    if (typeof to === "string") {
      const place = atlas.findPlace(to, tract.map);
      if (!place) throw new RangeError(`The world has no place named ${JSON.stringify(to)}.`);
      return place;
    }
    const { map = tract.map, spot } = to;
    const surface = atlas.map(map).world.terrain.surfaces[spot.surface];
    if (!surface || !contains(surface, spot))
      throw new RangeError(`${spot.x},${spot.z} on surface ${spot.surface} is outside the world.`);
    return { map, spot };
  };
  return {
    describe(resident) {
      const pose = area.movers.poseOf(resident, area.movers.now());
      const { id, name, posture, mount, health } = resident;
      return { id, name, map: tract.map, room: tract.key, pose, posture, mount, health };
    },
    async teleport(resident, to) {
      const arrived = await send(resident, { ...locate(to), via: { kind: "teleport" } });
      if (!arrived) throw new Error("The room there did not answer, so the character has stayed where it was.");
    },
    setSpeed: (resident, factor) => area.setSpeed(resident, factor),
    changeHealth: (resident, amount) => changeHealth(area, resident, amount),
    strike: (resident, { map, plan }) =>
      map === tract.map ? strike(area, plan, resident) : { done: false, reason: "out-of-reach" },
  };
}
