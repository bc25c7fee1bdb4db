import type { Region } from "../../src/rooms/region.ts";
import type { Resident } from "../../src/rooms/resident.ts";
import { distance } from "../../src/world/geometry.ts";
import type { Spot } from "../../src/world/surface.ts";
import type { Terrain } from "../../src/world/terrain.ts";
import type { SimulatedProcess } from "../cluster/simulated-process.ts";
import type { Simulation } from "../cluster/simulation.ts";
import { assertHaltsAlone } from "./convergence.ts";
import type { Owners } from "./owners.ts";
import { Trace } from "./trace.ts";
import { Violation } from "./violation.ts";

/** A teleport to a place ends this near it, if the place has been built on. */
const LANDING_M = 3;

/** Walls, speed and floors: keeps a trace of every character, from what its room does to it. */
export class Bodies {
  private readonly sim: Simulation;
  private readonly owners: Owners;
  private readonly traces = new Map<string, Trace>();
  private readonly beforeEdit = new WeakMap<Terrain, () => void>();

  constructor(sim: Simulation, owners: Owners) {
    this.sim = sim;
    this.owners = owners;
  }

  watch({ roster, area, tract }: Region, process: SimulatedProcess): void {
    const { terrain, places } = process.atlas.map(tract.map).world;
    const isLanding = (spot: Spot): boolean =>
      places.values().some((place) => place.surface === spot.surface && distance(place, spot) <= LANDING_M);
    roster.on("arriving", (resident) => {
      const { id } = resident;
      if (isFromStorage(resident)) this.traces.set(id, new Trace(resident));
      this.traces.get(id)?.changeRooms(area.movers.now(), 2 * this.sim.settings.clockSkewMs);
    });
    roster.on("left", (resident) => this.catchUp(terrain, resident));
    area.movers.on("planned", ({ id }) => {
      const resident = roster.residents.get(id);
      if (resident) this.judge(resident, (trace) => trace.replan(terrain, resident, isLanding));
    });
    this.listenLast(terrain, process);
  }

  afterTick({ roster, area }: Region): void {
    const { terrain } = area.movers;
    for (const resident of roster.residents.values()) {
      this.catchUp(terrain, resident);
      this.judge(resident, (trace) => {
        trace.assertStandsClear(terrain);
        assertHaltsAlone(resident);
      });
    }
  }

  /** Before an edit, but after every room has moved its characters up to that instant. */
  private listenLast(terrain: Terrain, process: SimulatedProcess): void {
    const listener = (): void => {
      for (const { roster } of process.rooms.filter(({ area }) => area.movers.terrain === terrain))
        for (const resident of roster.residents.values()) this.catchUp(terrain, resident);
    };
    const earlier = this.beforeEdit.get(terrain);
    if (earlier) terrain.off("changing", earlier);
    this.beforeEdit.set(terrain, listener);
    terrain.on("changing", listener);
  }

  private catchUp(terrain: Terrain, resident: Resident): void {
    this.judge(resident, (trace) => trace.walkUntil(terrain, resident.sweptUntil));
  }

  private judge(resident: Resident, check: (trace: Trace) => void): void {
    const { id } = resident;
    const trace = this.traces.get(id);
    try {
      if (trace && this.owners.isCurrent(resident)) check(trace);
    } catch (error) {
      this.sim.fail(error instanceof Violation ? new Violation(error.invariant, `${id}: ${error.message}`) : error);
    }
  }
}

/** It may have been saved some seconds back, so its trace starts afresh. */
const isFromStorage = ({ jumps, epoch, plan }: Resident): boolean => jumps === epoch && plan.segments.length === 0;
