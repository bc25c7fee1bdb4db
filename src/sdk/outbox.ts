import type { Clock } from "../movement/clock.ts";
import type { Ending } from "../movement/outcome.ts";
import type { Pose } from "../movement/plan.ts";
import { nextRequestId } from "../movement/request-id.ts";

// Together under the server's limit, so that no way of moving gets a player dropped.
const BURST = 120;
const PER_SECOND = 50;
/** A link that has stalled delivers all of these at once. */
const MAX_UNANSWERED = 110;

/** How a request ended, and where the server had the character then. */
export interface MoveResult extends Ending {
  readonly pose: Pose;
}

interface Unsent {
  readonly send: (id: number) => void;
  readonly resolve: (result: MoveResult) => void;
  readonly notBefore: number;
  cancel?: () => void;
}

/** Numbers and paces movement requests, and gives each its one outcome. */
export class Outbox {
  /** How many requests have been made. */
  submitted = 0;
  private readonly clock: Clock;
  private readonly pose: () => Pose;
  private readonly open = new Map<number, (result: MoveResult) => void>();
  private unsent: Unsent | undefined;
  private lastId: number;
  /** When the allowance of messages will be whole again. */
  private restedAt = -Infinity;
  private isClosed = false;
  private isPaused = false;

  constructor(clock: Clock, pose: () => Pose, lastId = 0) {
    this.clock = clock;
    this.pose = pose;
    this.lastId = lastId;
  }

  /** Sends at once if it may. If not it waits, and the next request ends it with `displaces`. */
  submit(send: (id: number) => void, displaces: Ending, notBefore = -Infinity): Promise<MoveResult> {
    if (this.isClosed) return Promise.resolve(this.result({ outcome: "disconnected" }));
    this.submitted++;
    this.dropUnsent(displaces);
    return new Promise((resolve) => {
      this.unsent = { send, resolve, notBefore };
      this.sendWhenAllowed();
    });
  }

  /** Takes one message from the allowance, if any is left. */
  spend(): boolean {
    if (this.allowedAt() > this.clock.now()) return false;
    this.charge();
    return true;
  }

  /** Whether a request has been sent and has had no outcome. */
  isOpen(id: number): boolean {
    return this.open.has(id);
  }

  settle(id: number, result: MoveResult): void {
    this.open.get(id)?.(result);
    this.open.delete(id);
    this.sendWhenAllowed();
  }

  /** Ends every request. The newest that is made from now on waits for {@link resume}. */
  pause(): void {
    this.isPaused = true;
    this.endAll();
  }

  resume(): void {
    this.isPaused = false;
    this.sendWhenAllowed();
  }

  close(): void {
    this.isClosed = true;
    this.endAll();
  }

  private endAll(): void {
    this.dropUnsent({ outcome: "disconnected" });
    for (const id of this.open.keys()) this.settle(id, this.result({ outcome: "disconnected" }));
  }

  private sendWhenAllowed(): void {
    const request = this.unsent;
    if (!request || request.cancel || this.isPaused || this.open.size >= MAX_UNANSWERED) return;
    const due = Math.max(request.notBefore, this.allowedAt());
    if (due <= this.clock.now()) this.flush(request);
    else request.cancel = this.clock.at(due, () => this.flush(request));
  }

  private allowedAt(): number {
    return this.restedAt - (BURST * 1000) / PER_SECOND;
  }

  private charge(): void {
    this.restedAt = Math.max(this.restedAt, this.clock.now()) + 1000 / PER_SECOND;
  }

  private flush({ send, resolve }: Unsent): void {
    this.unsent = undefined;
    this.charge();
    this.lastId = nextRequestId(this.lastId);
    this.open.set(this.lastId, resolve);
    send(this.lastId);
  }

  private dropUnsent(ending: Ending): void {
    this.unsent?.cancel?.();
    this.unsent?.resolve(this.result(ending));
    this.unsent = undefined;
  }

  private result(ending: Ending): MoveResult {
    return { ...ending, pose: this.pose() };
  }
}
