import { isDeepStrictEqual } from "node:util";

/** What the bots have done, and what they have seen go wrong. */
export class Books {
  readonly work = { requests: 0, stamps: 0, gifts: 0, rejoins: 0, handovers: 0 };
  readonly faults = {
    "players disconnected for good": 0,
    "characters missing or doubled in the rooms": 0,
    "characters missing or doubled in the database": 0,
    "characters stored away from where they stopped": 0,
    "stamps lost": 0,
    "stamps doubled": 0,
    "coins lost or doubled": 0,
    "requests with no outcome": 0,
    "requests with two outcomes": 0,
    "warnings and errors in the servers' logs": 0,
  };
  /** How long each player was out of the game, each time. */
  readonly outagesMs: number[] = [];
}

/** What a player knows of its stamps. One whose answer was lost with the connection may have counted or not. */
export class StampCard {
  private readonly books: Books;
  private least = 0;
  private most = 0;

  constructor(books: Books) {
    this.books = books;
  }

  /** `count` is the server's, after this stamp; absent if no answer came. */
  stamp(count: number | undefined): void {
    this.most++;
    if (count === undefined) return;
    this.least++;
    this.books.work.stamps++;
    this.check(count);
  }

  check(count: number): void {
    this.books.faults["stamps lost"] += Math.max(0, this.least - count);
    this.books.faults["stamps doubled"] += Math.max(0, count - this.most);
    this.least = this.most = count;
  }
}

const KEPT_OUTCOMES = 32;

/** A player's latest outcomes as they came over the wire. One may be repeated to a new connection, but never changed. */
export class OutcomeLog {
  private readonly books: Books;
  private readonly byId = new Map<number, unknown>();

  constructor(books: Books) {
    this.books = books;
  }

  note(outcome: { readonly id: number }): void {
    const earlier = this.byId.get(outcome.id) ?? outcome;
    if (!isDeepStrictEqual(earlier, outcome)) this.books.faults["requests with two outcomes"]++;
    this.byId.set(outcome.id, outcome).delete(outcome.id - KEPT_OUTCOMES);
  }
}
