import type { Region } from "../../src/rooms/region.ts";
import type { Resident } from "../../src/rooms/resident.ts";
import type { Simulation } from "../cluster/simulation.ts";
import { Violation } from "./violation.ts";

/** No region or character has two owners, no epoch two rooms, and no seat two sitters. */
export class Owners {
  private readonly sim: Simulation;
  private readonly epochs = new Map<string, number>();

  constructor(sim: Simulation) {
    this.sim = sim;
  }

  watch(room: Region): void {
    room.roster.on("arrived", (resident) => {
      const { id, epoch } = resident;
      const last = this.epochs.get(id) ?? 0;
      if (epoch <= last) this.sim.fail(new Violation("owners", `${id} is in epoch ${epoch} after ${last}`));
      this.epochs.set(id, epoch);
      this.look(room);
    });
    room.area.movers.on("planned", ({ seat }) => seat !== undefined && this.look(room));
  }

  /** A room that has lost a character without knowing it yet has no say in what becomes of it. */
  isCurrent({ id, epoch }: Resident): boolean {
    return epoch >= (this.epochs.get(id) ?? 0);
  }

  /** Call whenever the room may have gained anything: a room that regains its lease shows that by ticking. */
  look(room: Region): void {
    const rooms = this.sim.actingRooms;
    if (!rooms.includes(room)) return;
    if (rooms.some((other) => other !== room && other.tract.key === room.tract.key))
      this.sim.fail(new Violation("owners", `${room.tract.key} has two rooms`));
    for (const resident of room.roster.residents.values()) {
      const rival = rooms.find((other) => other !== room && other.roster.residents.has(resident.id));
      if (rival)
        this.sim.fail(new Violation("owners", `${resident.id} has two owners`, [room.tract.key, rival.tract.key]));
      if (resident.seat !== undefined) this.lookAtSeat(resident, rooms);
    }
  }

  private lookAtSeat({ seat }: Resident, rooms: readonly Region[]): void {
    const sitters = rooms.flatMap(({ roster }) => [...roster.residents.values()]).filter((one) => one.seat === seat);
    const ids = sitters.map(({ id }) => id);
    if (ids.length > 1) this.sim.fail(new Violation("seats", `the ${seat} has ${ids.length} sitters`, ids));
  }
}
