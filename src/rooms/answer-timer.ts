import type { Character } from "../movement/character.ts";
import type { Clock } from "../movement/clock.ts";
import type { Movers } from "../movement/movers.ts";
import { isNewer } from "../movement/request-id.ts";

/** A sample shows the spread as well as all would, at next to no cost. */
const ONE_IN = 16;

/** Times a sample of a room's movement requests, from being taken up until the first plan or outcome that answers. */
export class AnswerTimer {
  private readonly clock: Clock;
  private readonly onAnswer: ((durationMs: number) => void) | undefined;
  /** Weak, since a character may leave the room before it is answered. */
  private readonly timed = new WeakMap<Character, { id: number; askedAt: number }>();
  private count = 0;

  constructor(movers: Movers, clock: Clock, onAnswer: AnswerTimer["onAnswer"]) {
    this.clock = clock;
    this.onAnswer = onAnswer;
    movers.on("planned", this.stop).on("ended", this.stop);
  }

  /** Call it before the request is handled. A held key's repeats get no answer, and are left out. */
  start(character: Character, id: number): void {
    const isRepeat = character.lastRequestId !== undefined && !isNewer(id, character.lastRequestId);
    if (!isRepeat && this.count++ % ONE_IN === 0) this.timed.set(character, { id, askedAt: this.clock.now() });
  }

  private readonly stop = (character: Character, id: number | undefined): void => {
    const request = this.timed.get(character);
    if (!request || request.id !== id) return;
    this.timed.delete(character);
    this.onAnswer?.(this.clock.now() - request.askedAt);
  };
}
