import assert from "node:assert/strict";
import { Books, OutcomeLog, StampCard } from "../../loadtest/soak/books.ts";
import { missed, targetsOf } from "../../loadtest/soak/verdict.ts";

const life = (change = () => ({})) =>
  Array.from({ length: 9 }, (_, index) => ({ liveMb: 200, residentMb: 500, redisMb: 1.2, ...change(index) }));

describe("the soak's verdict", () => {
  let books;
  beforeEach(() => {
    books = new Books();
    for (const kind of Object.keys(books.work)) books.work[kind] = 1;
  });
  const failures = (lives = [life(), life()]) => missed(targetsOf(books, lives));

  it("passes a stamp whose answer was lost, whether or not it counted, and a repeated outcome", () => {
    const card = new StampCard(books);
    for (const count of [1, undefined, 2, undefined, 4]) card.stamp(count);
    const log = new OutcomeLog(books);
    for (const id of [1, 2, 1]) log.note({ id, outcome: "arrived" });
    assert.deepEqual(failures(), []);
  });

  it("fails a stamp that is lost, one that is doubled, and an outcome that is changed", () => {
    const card = new StampCard(books);
    for (const count of [1, 2, 2, 4]) card.stamp(count);
    const log = new OutcomeLog(books);
    for (const outcome of ["arrived", "blocked"]) log.note({ id: 1, outcome });
    assert.deepEqual(failures(), ["stamps lost", "stamps doubled", "requests with two outcomes"]);
  });

  it("fails a run in which nobody changed rooms", () => {
    books.work.handovers = 0;
    assert.deepEqual(failures(), ["kinds of work that never happened"]);
  });

  it("fails memory that grows within a life, from life to life or in Redis, and passes a warm-up", () => {
    const leaking = life((index) => ({ liveMb: 200 + 10 * index }));
    assert.match(failures([leaking, leaking]).join(), /^live memory, most growth within a life, %$/);
    assert.match(failures([life(), life(() => ({ liveMb: 230 }))]).join(), /^live memory.*over the first life, %$/);
    assert.match(failures([life(), life(() => ({ redisMb: 3 }))]).join(), /^Redis[^;]*MB$/);
    assert.deepEqual(failures([life((index) => (index < 3 ? { liveMb: 100 } : {})), life()]), []);
  });
});
