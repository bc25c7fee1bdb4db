import type { Clock } from "../movement/clock.ts";
import type { Sign, Steering } from "../movement/steer.ts";
import { wrapAngle } from "../world/geometry.ts";
import type { MoveResult, Outbox } from "./outbox.ts";

const KEEP_ALIVE_MS = 1000;
/** A stick changes on every frame; ten times a second is enough to steer by. */
const ANALOGUE_INTERVAL_MS = 100;
const HEADING_STEP = (2 * Math.PI) / 256;
/** Keys give only the eight points of the compass. */
const KEY_STEP = Math.PI / 4;

export interface SteerInput {
  /** Where to face, in radians. Without it, or while `turn` is held, the character goes on the way it faces. */
  readonly heading?: number;
  /** Positive for forward, which is the default; negative for back; 0 to turn on the spot. */
  readonly forward?: number;
  /** Positive turns right, and negative left. */
  readonly turn?: number;
  readonly sprint?: boolean;
}

interface Sender {
  /** A new direction. */
  change(id: number, steering: Steering): void;
  /** The same one again, so that it does not expire. */
  repeat(id: number, steering: Steering): void;
}

/** Turns input that may come on every frame into few messages: changes, and a repeat each second. */
export class Helm {
  private readonly clock: Clock;
  private readonly outbox: Outbox;
  private readonly sender: Sender;
  private latest: { steering: Steering; result: Promise<MoveResult> } | undefined;
  private changedAt = -Infinity;

  constructor(clock: Clock, outbox: Outbox, sender: Sender) {
    this.clock = clock;
    this.outbox = outbox;
    this.sender = sender;
  }

  steer(input: SteerInput): Promise<MoveResult> {
    const steering = quantise(input);
    const before = this.latest?.steering;
    const onlyHeading =
      before?.forward === steering.forward && before.turn === steering.turn && before.sprint === steering.sprint;
    if (this.latest && onlyHeading && before.heading === steering.heading) return this.latest.result;

    const isAnalogue = onlyHeading && Math.abs(Math.sin((Math.PI * (input.heading ?? 0)) / KEY_STEP)) > 1e-6;
    let cancelRepeat: (() => void) | undefined;
    const keepAlive = (id: number): void => {
      cancelRepeat = this.clock.at(this.clock.now() + KEEP_ALIVE_MS, () => {
        // A later login would take a direction that has ended for a new one.
        if (!this.outbox.isOpen(id)) return;
        this.sender.repeat(id, steering);
        keepAlive(id);
      });
    };
    const send = (id: number): void => {
      this.changedAt = this.clock.now();
      this.sender.change(id, steering);
      keepAlive(id);
    };
    const notBefore = isAnalogue ? this.changedAt + ANALOGUE_INTERVAL_MS : undefined;
    const result = this.outbox.submit(send, { outcome: "replaced" }, notBefore);
    this.latest = { steering, result };
    void result.then(() => {
      cancelRepeat?.();
      if (this.latest?.result === result) this.release();
    });
    return result;
  }

  /** Another kind of request has been made, so the same keys would be a new direction again. */
  release(): void {
    this.latest = undefined;
  }
}

function quantise({ heading, forward = 1, turn = 0, sprint = false }: SteerInput): Steering {
  const signOf = (value: number): Sign => (value > 0 ? 1 : value < 0 ? -1 : 0);
  const steering = { forward: signOf(forward), turn: signOf(turn), sprint: Boolean(sprint) };
  if (heading === undefined || steering.turn !== 0) return steering;
  return { ...steering, heading: Math.round(wrapAngle(heading) / HEADING_STEP) * HEADING_STEP + 0 };
}
