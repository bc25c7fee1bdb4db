import type { Tract } from "../world/tracts.ts";
import type { Membership } from "./membership.ts";

/**
 * Picks the process for a room that is about to start. A neighbour's is best, since mirrors and handovers within a
 * process cost next to nothing; but once that has `spreadAbove` players, the emptiest is.
 */
export function chooseProcess(membership: Membership, neighbours: readonly Tract[], spreadAbove: number): string {
  const candidates = membership.processes.map(({ id, players }) => ({
    id,
    players,
    rooms: membership.roomCount(id),
    neighbours: players < spreadAbove ? neighbours.filter(({ key }) => membership.processOf(key) === id).length : 0,
  }));
  candidates.sort((a, b) => b.neighbours - a.neighbours || a.players - b.players || a.rooms - b.rooms);
  return candidates.at(0)?.id ?? membership.id;
}
