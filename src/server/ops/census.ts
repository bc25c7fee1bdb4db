import { stanceAt } from "../../movement/plan.ts";
import type { Census, ProcessReport, RoomReport } from "../../protocol/operations.ts";
import type { Host } from "../../rooms/host.ts";
import type { Bus } from "../../rooms/post.ts";
import type { Region } from "../../rooms/region.ts";
import { lerp } from "../../world/geometry.ts";

const QUESTIONS = "footfall:census";
const ANSWER_MS = 800;
const MAX_DOTS_PER_ROOM = 50;
/** The newest tick's share of the average. */
const TICK_WEIGHT = 0.1;

interface Ticking {
  readonly roomId: string;
  tickMs: number;
}

/** Counts the whole cluster's rooms when an operator looks, with one message from each process. */
export class CensusTaker {
  private readonly host: () => Host;
  private readonly bus: Bus;
  private readonly address: string;
  private readonly answers = `${QUESTIONS}:${crypto.randomUUID()}`;
  private readonly ticking = new WeakMap<Region, Ticking>();
  private taking: Promise<Census> | undefined;
  private onReport: ((report: ProcessReport) => void) | undefined;

  constructor(host: () => Host, bus: Bus, address: string) {
    this.host = host;
    this.bus = bus;
    this.address = address;
  }

  async listen(cleanup: AsyncDisposableStack): Promise<void> {
    const { bus, answers } = this;
    cleanup.defer(await bus.subscribe(answers, (report) => this.onReport?.(report as ProcessReport)));
    const answer = (asker: unknown): unknown => asker === answers || bus.publish(String(asker), this.report());
    cleanup.defer(await bus.subscribe(QUESTIONS, answer));
  }

  noteTick(region: Region, roomId: string, durationMs: number): void {
    const known = this.ticking.get(region);
    if (known) known.tickMs = lerp(known.tickMs, durationMs, TICK_WEIGHT);
    else this.ticking.set(region, { roomId, tickMs: durationMs });
  }

  /** Operators who look at the same time share one. */
  take(): Promise<Census> {
    this.taking ??= this.gather().finally(() => (this.taking = undefined));
    return this.taking;
  }

  private async gather(): Promise<Census> {
    const silent = new Set(this.host().membership.processes.map(({ id }) => id));
    const reports = new Map<string, ProcessReport>();
    const done = Promise.withResolvers<void>();
    const impatience = setTimeout(done.resolve, ANSWER_MS);
    this.onReport = (report) => {
      reports.set(report.id, report);
      silent.delete(report.id);
      if (silent.size === 0) done.resolve();
    };
    this.onReport(this.report());
    this.bus.publish(QUESTIONS, this.answers);
    await done.promise;
    clearTimeout(impatience);
    return { processes: [...reports.values()].sort((a, b) => a.address.localeCompare(b.address)), silent: [...silent] };
  }

  private report(): ProcessReport {
    const { membership, queue, rooms } = this.host();
    const reports = [...rooms.values()].flatMap((region) => {
      const ticking = this.ticking.get(region);
      return ticking ? reportOf(region, ticking) : [];
    });
    return { id: membership.id, address: this.address, queued: queue.length, rooms: reports };
  }
}

function reportOf({ tract, players, roster: { residents } }: Region, { roomId, tickMs }: Ticking): RoomReport {
  const dots = residents
    .values()
    .filter(({ isPlayer }) => isPlayer && tract.dungeon === undefined)
    .take(MAX_DOTS_PER_ROOM)
    .map(({ plan, sweptUntil }) => stanceAt(plan, sweptUntil))
    .map(({ x, z }) => [Math.round(x), Math.round(z)] as const);
  const npcs = residents.size - players;
  return { ...tract, roomId, players, npcs, tickMs: Number(tickMs.toFixed(2)), dots: [...dots] };
}
