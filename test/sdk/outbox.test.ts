import assert from "node:assert/strict";
import { FakeClock } from "../../sim/cluster/fake-clock.ts";
import { MAX_MESSAGES_PER_SECOND } from "../../src/protocol/messages.ts";
import { Outbox } from "../../src/sdk/outbox.ts";

/** An outbox whose server answers whatever has reached it. */
function sending(lastId?) {
  const clock = new FakeClock(0);
  const outbox = new Outbox(clock, () => undefined, lastId);
  const link = { stalledUntil: 0, arrivals: [] };
  const send = (label) => (id) =>
    clock.at(Math.max(clock.now() + 1, link.stalledUntil), () => {
      link.arrivals.push({ id, label, time: clock.now() });
      outbox.settle(id, { outcome: "arrived" });
    });
  return { clock, outbox, link, submit: (label?) => outbox.submit(send(label), { outcome: "replaced" }) };
}

describe("the outbox", () => {
  it("numbers requests across the wrap", async () => {
    const { clock, link, submit } = sending(2 ** 32 - 2);
    for (let count = 0; count < 3; count++) void submit();
    await clock.run(10);
    assert.deepEqual(
      link.arrivals.map(({ id }) => id),
      [2 ** 32 - 1, 0, 1],
    );
  });

  it("stays under the server's limit when a stalled link lets go, and sends the last request", async () => {
    const { clock, link, submit } = sending();
    link.stalledUntil = 8000;
    const results = [];
    for (let label = 0; label < 5000; label++) {
      results.push(submit(label));
      clock.runSync(2);
    }
    await clock.run(100);
    const burst = link.arrivals.filter(({ time }) => time <= 9000);
    assert.ok(burst.length < MAX_MESSAGES_PER_SECOND, `${burst.length} in a second`);
    assert.equal(link.arrivals.at(-1).label, 4999);
    const sent = (await Promise.all(results)).filter(({ outcome }) => outcome === "arrived");
    assert.equal(sent.length, link.arrivals.length);
  });

  it("sends a request that waited out a stall as soon as answers come", async () => {
    const { clock, link, submit } = sending();
    link.stalledUntil = 8000;
    for (let label = 0; label < 200; label++) {
      void submit(label);
      clock.runSync(30);
    }
    clock.runSync(2001);
    assert.equal(link.arrivals.at(-1).label, 199);
  });

  it("ends sent, waiting and later requests as disconnected once it is closed", async () => {
    const { outbox, link, submit } = sending();
    link.stalledUntil = Infinity;
    const results = [submit(), outbox.submit(assert.fail, { outcome: "replaced" }, 1000)];
    outbox.close();
    for (const { outcome } of await Promise.all([...results, submit()])) assert.equal(outcome, "disconnected");
  });
});
