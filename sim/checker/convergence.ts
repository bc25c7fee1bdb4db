// Whether, at rest, every player sees what the server has.
import { isDeepStrictEqual } from "node:util";
import { type Pose, poseAt } from "../../src/movement/plan.ts";
import { ORDER_ID } from "../../src/movement/request-id.ts";
import type { Resident } from "../../src/rooms/resident.ts";
import type { Character } from "../../src/sdk/display/character.ts";
import type { Player } from "../../src/sdk/player.ts";
import { cellAt } from "../../src/world/cells.ts";
import { cellOf, distance, forEachCell, grow } from "../../src/world/geometry.ts";
import type { Terrain } from "../../src/world/terrain.ts";
import type { Ownership, Simulation } from "../cluster/simulation.ts";
import { angleBetween } from "./motion.ts";
import { Violation } from "./violation.ts";

const SIGHT_M = 32;
const ALONE_MS = 5000;
const SAME_M = 0.01;
const SAME_RADIANS = 0.01;

/** Someone who means to be in the game. `player` is their latest login, while that is in it. */
export interface Participant {
  readonly id: string;
  readonly player: Player | undefined;
}

function differ(what: string, evidence?: unknown): never {
  throw new Violation("convergence", what, evidence);
}

const poseOf = ({ room, resident }: Ownership): Pose =>
  poseAt(room.area.movers.terrain, resident.plan, room.area.movers.now());

/** A client that has lost its link shows its character halted, so the server may not walk it on for long. */
export function assertHaltsAlone({ activity, absentSince = Infinity, sweptUntil }: Resident): void {
  if (activity && activity.id !== ORDER_ID && sweptUntil > absentSince + ALONE_MS)
    differ(`walks on ${sweptUntil - absentSince} ms after its player was last connected`);
}

export function assertConverged(sim: Simulation, participants: readonly Participant[]): void {
  const everyone = new Map<string, Ownership>();
  for (const room of sim.actingRooms) {
    for (const resident of room.roster.residents.values()) {
      if (resident.planEndsAt > room.area.movers.now()) differ(`${resident.id} is still moving`);
      everyone.set(resident.id, { room, resident });
    }
  }
  for (const { id, player } of participants) {
    const own = everyone.get(id);
    if (!player || !own) differ(`${id} is not in the game`);
    if (player.room.key !== own.room.tract.key) differ(`${id} is in ${own.room.tract.key}, not ${player.room.key}`);
    assertShows(player, player.self, own);
    assertSeesOthers(player, own, everyone);
    assertSameGround(id, player.terrain, own.room.area.movers.terrain, poseOf(own));
  }
  const [first, ...others] = sim.living.map(({ worlds }) => worlds.map(({ terrain }) => terrain.surfaces));
  if (others.some((surfaces) => !isDeepStrictEqual(shapeOf(surfaces), shapeOf(first))))
    differ("two processes have different worlds");
}

const shapeOf = (maps: readonly Terrain["surfaces"][]): unknown => maps.flat().map(({ cells }) => cells);

function assertShows(viewer: Player, shown: Character, owned: Ownership): void {
  const [drawn, truth] = [shown.pose(), poseOf(owned)];
  const { posture, mount, fields } = owned.resident;
  const isInPlace =
    distance(drawn, truth) <= SAME_M &&
    Math.abs(drawn.y - truth.y) <= SAME_M &&
    drawn.floor === truth.floor &&
    angleBetween(drawn.heading, truth.heading) <= SAME_RADIANS;
  if (!isInPlace) differ(`${viewer.id} draws ${shown.id} out of place`, { drawn, truth });
  const hasFields = Object.entries(shown.fields).every(([name, value]) => isDeepStrictEqual(value, fields[name]));
  if (shown.posture !== posture || shown.mount !== mount || !hasFields) {
    const told = [shown.posture, shown.mount, shown.fields];
    differ(`${viewer.id} has old news of ${shown.id}`, { told, truth: [posture, mount, fields] });
  }
}

function assertSeesOthers(viewer: Player, own: Ownership, everyone: ReadonlyMap<string, Ownership>): void {
  const seen = new Map([...viewer.others()].map((other) => [other.id, other]));
  const here = poseOf(own);
  for (const id of seen.keys())
    if (everyone.get(id)?.room.tract.map !== own.room.tract.map) differ(`${viewer.id} sees ${id}, who is not there`);
  for (const [id, other] of everyone) {
    const there = poseOf(other);
    const isNear = other.room.tract.map === own.room.tract.map && distance(here, there) <= SIGHT_M;
    if (other === own || !isNear || here.floor !== there.floor) continue;
    assertShows(viewer, seen.get(id) ?? differ(`${viewer.id} does not see ${id}`, [here, there]), other);
  }
}

function assertSameGround(viewer: string, known: Terrain, real: Terrain, here: Pose): void {
  forEachCell(grow(cellOf(here), SIGHT_M), (x, z) => {
    if (cellAt(known.surfaces[here.surface], x, z) !== cellAt(real.surfaces[here.surface], x, z))
      differ(`${viewer} has the cell ${x},${z} of surface ${here.surface} wrong`);
  });
}
