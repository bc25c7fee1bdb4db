import type { SeatReservation } from "../../src/protocol/messages.ts";
import type { Admission } from "../../src/rooms/calls.ts";
import type { Region } from "../../src/rooms/region.ts";
import type { Shell } from "../../src/rooms/room-context.ts";
import type { Cluster } from "./cluster.ts";
import type { SimulatedLink, Socket } from "./simulated-link.ts";
import type { SimulatedProcess } from "./simulated-process.ts";
import { packState } from "./wire.ts";

/** Stands in for a Colyseus room: it carries a region's links and makes it tick. */
export class SimulatedShell implements Shell {
  readonly region: Region;
  readonly packState = packState;
  private readonly cluster: Cluster;
  private readonly process: SimulatedProcess;
  private readonly links = new Set<SimulatedLink>();
  private isOpen = true;

  constructor(cluster: Cluster, process: SimulatedProcess, createRegion: (shell: Shell) => Region) {
    this.cluster = cluster;
    this.process = process;
    this.region = createRegion(this);
    this.tickLater();
  }

  async reserveSeat(admission: Admission): Promise<SeatReservation> {
    const sessionId = `seat-${++this.cluster.counts.seats}`;
    this.cluster.seats.set(sessionId, { process: this.process, admit: (link) => this.admit(admission, link) });
    return { name: "region", roomId: this.region.tract.key, processId: "", sessionId };
  }

  async close(code: number): Promise<void> {
    this.isOpen = false;
    for (const link of this.links) link.peer.close(code);
  }

  private admit(admission: Admission, link: SimulatedLink): Socket | undefined {
    if (!this.isOpen) return void link.cut();
    const { region } = this;
    const lists = [this.links, this.process.links];
    const session = region.join(admission, link.peer);
    region.feed.add(session);
    for (const list of lists) list.add(link);
    return {
      receive: (type, message) => region.receive(session, type, message),
      closed: (onPurpose) => {
        for (const list of lists) list.delete(link);
        region.leave(session, onPurpose);
      },
    };
  }

  private tickLater(): void {
    const { cluster, region } = this;
    const { clock } = this.process;
    clock.at(clock.now() + cluster.settings.tickMs + cluster.upTo(cluster.faults.tickDelayMs), () => {
      if (!this.isOpen) return;
      this.tickLater();
      region.tick();
      cluster.emit("ticked", region);
    });
  }
}
