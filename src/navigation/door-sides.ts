import type { Site } from "./steps.ts";
import type { Zone } from "./zones.ts";

/** A side with more exits than this is large, and is explored no further. */
const MAX_EXITS = 200;

export interface Sides {
  /** Every zone of the sides that were explored to the end. */
  readonly small: Zone[];
  /** One zone of each other side. Two of them may yet be connected. */
  readonly large: Zone[];
}

/** What lies around a shut doorway, at a bounded cost. */
export function sidesOf(doorway: Zone, zoneAt: (site: Site) => Zone | undefined): Sides {
  const sides: Sides = { small: [], large: [] };
  const seen = new Set<Zone>();
  for (const first of doorway.exits.map(zoneAt)) {
    if (!first || first.isShut || seen.has(first)) continue;
    const side = new Set([first]);
    let exits = 0;
    let joinsEarlierSide = false;
    for (const zone of side) {
      exits += zone.exits.length;
      if (exits > MAX_EXITS) break;
      for (const next of zone.exits.map(zoneAt)) {
        if (!next || next.isShut) continue;
        joinsEarlierSide ||= seen.has(next);
        side.add(next);
      }
      if (joinsEarlierSide) break;
    }
    for (const zone of side) seen.add(zone);
    if (joinsEarlierSide) continue;
    if (exits > MAX_EXITS) sides.large.push(first);
    else sides.small.push(...side);
  }
  return sides;
}
