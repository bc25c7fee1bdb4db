import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Ending } from "../movement/outcome.ts";

export interface Gauges {
  readonly players: () => number;
  readonly rooms: () => number;
  readonly loginsWaiting: () => number;
  readonly searchesWaiting: () => number;
}

export interface Metrics {
  readonly registry: Registry;
  readonly onTick: (durationMs: number) => void;
  readonly onOutcome: (ending: Ending) => void;
  readonly onHandover: (succeeded: boolean) => void;
}

export function createMetrics({ players, rooms, loginsWaiting, searchesWaiting }: Gauges): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(read());
      },
    });
  gauge("footfall_players", "Characters that this process owns", players);
  gauge("footfall_rooms", "Rooms running in this process", rooms);
  gauge("footfall_logins_waiting", "Newcomers in this process's login queue", loginsWaiting);
  gauge("footfall_searches_waiting", "Searches waiting for a worker thread", searchesWaiting);
  const ticks = new Histogram({
    name: "footfall_tick_seconds",
    help: "Time taken by a room's tick, its patch included",
    buckets: [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1],
    registers,
  });
  const outcomes = new Counter({
    name: "footfall_outcomes_total",
    help: "Ended requests",
    labelNames: ["outcome", "reason"],
    registers,
  });
  const handovers = new Counter({
    name: "footfall_handovers_total",
    help: "Characters offered to another room",
    labelNames: ["result"],
    registers,
  });
  return {
    registry,
    onHandover: (succeeded) => handovers.inc({ result: succeeded ? "handed-over" : "taken-back" }),
    onTick: (durationMs) => ticks.observe(durationMs / 1000),
    onOutcome: ({ outcome, reason = "" }) => outcomes.inc({ outcome, reason }),
  };
}
