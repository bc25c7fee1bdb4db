import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Ending } from "../movement/outcome.ts";
import type { Checks } from "./ops/readiness.ts";
import type { Bytes } from "./ops/traffic.ts";

/** Read only when the metrics are asked for. */
export interface Readings {
  readonly players: () => number;
  readonly rooms: () => number;
  readonly loginsWaiting: () => number;
  readonly searchesWaiting: () => number;
  readonly traffic: () => Bytes;
  readonly checks: Checks;
}

export interface Metrics {
  readonly registry: Registry;
  readonly onTick: (durationMs: number) => void;
  /** For the rooms to call. */
  readonly hooks: {
    readonly onAnswer: (durationMs: number) => void;
    readonly onOutcome: (ending: Ending) => void;
    readonly onHandover: (succeeded: boolean) => void;
  };
}

type Series = readonly [labels: Record<string, string>, value: number];

const SECONDS = [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1];

export function createMetrics(readings: Readings): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  const histogram = (name: string, help: string): ((durationMs: number) => void) => {
    const metric = new Histogram({ name, help, buckets: SECONDS, registers });
    return (durationMs) => metric.observe(durationMs / 1000);
  };
  const collected = (
    Kind: typeof Counter | typeof Gauge,
    name: string,
    help: string,
    labelNames: string[],
    read: () => Iterable<Series>,
  ): void => {
    const collect = (): void => {
      metric.reset();
      for (const [labels, value] of read()) metric.inc(labels, value);
    };
    const metric = new Kind({ name, help, labelNames, registers, collect });
  };
  const gauge = (name: string, help: string, read: () => number): void =>
    collected(Gauge, name, help, [], () => [[{}, read()]]);
  const seriesBy = (label: string, values: object): Series[] =>
    Object.entries(values).map(([name, value]) => [{ [label]: name }, Number(value)]);

  // Plain numbers, since the library would check and hash the labels for every request.
  const outcomes: Record<string, Record<string, number>> = {};
  const handovers = { "handed-over": 0, "taken-back": 0 };

  gauge("footfall_players", "Characters that this process owns", readings.players);
  gauge("footfall_rooms", "Rooms running in this process", readings.rooms);
  gauge("footfall_logins_waiting", "Newcomers in this process's login queue", readings.loginsWaiting);
  gauge("footfall_searches_waiting", "Searches waiting for a worker thread", readings.searchesWaiting);
  collected(Gauge, "footfall_ready", "1 for each readiness check that holds", ["check"], () =>
    seriesBy("check", readings.checks()),
  );
  collected(Counter, "footfall_bytes_total", "Bytes through the port, HTTP and WebSocket", ["direction"], () =>
    seriesBy("direction", readings.traffic()),
  );
  collected(Counter, "footfall_handovers_total", "Characters offered to another room", ["result"], () =>
    seriesBy("result", handovers),
  );
  collected(Counter, "footfall_outcomes_total", "Ended requests", ["outcome", "reason"], () =>
    Object.entries(outcomes).flatMap(([outcome, reasons]) =>
      Object.entries(reasons).map(([reason, count]): Series => [{ outcome, reason }, count]),
    ),
  );
  return {
    registry,
    onTick: histogram("footfall_tick_seconds", "Time taken by a room's tick, its patch included"),
    hooks: {
      onAnswer: histogram("footfall_answer_seconds", "Time taken to answer a sample of movement requests"),
      onHandover: (succeeded) => void handovers[succeeded ? "handed-over" : "taken-back"]++,
      onOutcome({ outcome, reason = "" }) {
        outcomes[outcome] ??= {};
        outcomes[outcome][reason] = (outcomes[outcome][reason] ?? 0) + 1;
      },
    },
  };
}
