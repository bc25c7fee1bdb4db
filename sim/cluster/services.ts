// What one process sees of the database, the bus and its worker threads, with the cluster's faults.
import type { Navigator } from "../../src/navigation/navigator.ts";
import type { SearchService } from "../../src/navigation/route.ts";
import type { Bus } from "../../src/rooms/post.ts";
import { DelayLine } from "../../src/sdk/delay-line.ts";
import type { Database, Value } from "../../src/storage/database.ts";
import type { Cluster } from "./cluster.ts";
import { InjectedFault } from "./faults.ts";
import type { Machine } from "./machine.ts";

const STRAGGLE_MS = 8000;

export interface Subscriber {
  readonly channel: string;
  readonly receive: (text: string) => void;
}

const delay = (cluster: Cluster, machine: Machine, mostMs: number): Promise<void> =>
  mostMs === 0 ? new Promise((resolve) => machine.run(resolve)) : machine.after(cluster.upTo(mostMs));

export function databaseOf(cluster: Cluster, machine: Machine): Database {
  const { database, faults, random } = cluster;
  return {
    async query<Row>(sql: string, values?: readonly Value[]): Promise<Row[]> {
      if (cluster.happens(faults.storeStraggling)) {
        const { clock } = cluster;
        clock.at(clock.now() + cluster.upTo(STRAGGLE_MS), () => database.query(sql, values).catch(() => {}));
        await delay(cluster, machine, faults.storeDelayMs);
        throw new InjectedFault("The query timed out.");
      }
      const fate = faults.storeFailure === 0 ? Infinity : random() / faults.storeFailure;
      await delay(cluster, machine, faults.storeDelayMs);
      const rows = fate < 0.5 ? [] : await database.query<Row>(sql, values);
      await delay(cluster, machine, faults.storeDelayMs);
      if (fate < 1) throw new InjectedFault("The query failed.");
      return rows;
    },
    exclusively: (statements) => database.exclusively(statements),
    time: async () => cluster.clock.now(),
    close: async () => {},
  };
}

export function busOf(cluster: Cluster, machine: Machine): Bus {
  const { subscribers, faults } = cluster;
  const line = new DelayLine(cluster.clock);
  return {
    publish(channel, message) {
      if (machine.isOff || cluster.happens(faults.busLoss)) return;
      const text = JSON.stringify(message);
      line.push(Math.max(cluster.upTo(faults.busDelayMs), Number.MIN_VALUE), () => {
        for (const subscriber of [...subscribers]) if (subscriber.channel === channel) subscriber.receive(text);
      });
    },
    async subscribe(channel, receive) {
      const subscriber: Subscriber = { channel, receive: (text) => machine.run(() => receive(JSON.parse(text))) };
      subscribers.add(subscriber);
      return () => subscribers.delete(subscriber);
    },
  };
}

/** A search sees the world as it was when it began. */
export function workersOf(cluster: Cluster, machine: Machine, navigator: Navigator): SearchService {
  const { faults } = cluster;
  return {
    async search(query) {
      const result = cluster.happens(faults.searchRefusal) ? "busy" : navigator.route(query);
      if (faults.searchDelayMs > 0) await delay(cluster, machine, faults.searchDelayMs);
      return result;
    },
  };
}
