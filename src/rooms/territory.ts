import type { Territory } from "../movement/territory.ts";
import { knownPart } from "../world/excerpt.ts";
import { isEmpty, overlap } from "../world/geometry.ts";
import { MAX_DEPTH_M } from "./border.ts";
import type { RoomContext } from "./room-context.ts";

/** How long a closing door waits for the neighbours' answers. */
export const DOOR_ANSWER_MS = 250;
/** A neighbour's character can be this far into a room, with a tick's gallop and a wide door allowed for. */
const NEIGHBOURS_REACH_M = MAX_DEPTH_M + 6;

/** A room's part of its map, as its area needs to know it. */
export function territoryOf({ map, tract, neighbours, membership, post }: Omit<RoomContext, "area">): Territory {
  const { tracts, world } = map;
  return {
    owns: (spot) => tracts.at(spot) === tract,
    isNear: (surface, area) => !isEmpty(overlap(knownPart(tract, world.terrain.surfaces[surface]), area)),
    announceClosing(door) {
      const answers = neighbours
        .filter((other) => membership.processOf(other.key) && tracts.distanceTo(other, door) < NEIGHBOURS_REACH_M)
        .map(({ key }) => post.ask(key, "mayClose", door.id, { withinMs: DOOR_ANSWER_MS }));
      if (answers.length === 0) return undefined;
      return Promise.all(answers).then((all) =>
        all.every((answer) => answer.status === "absent" || (answer.status === "answered" && answer.result)),
      );
    },
  };
}
