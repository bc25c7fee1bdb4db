/** What goes wrong between the processes and their services. It may be changed at any time. */
export interface Faults {
  /** The most that a message between processes takes; each takes a random share of it. */
  busDelayMs: number;
  busLoss: number;
  /** The same for each way of a query. */
  storeDelayMs: number;
  /** The share of queries that fail, half of them after taking effect. */
  storeFailure: number;
  /** The share that fail and take effect seconds later, as after a timeout on the caller's side. */
  storeStraggling: number;
  /** The most that a search on a worker thread takes, so searches finish out of order. */
  searchDelayMs: number;
  /** The share of those searches that are answered `busy`. */
  searchRefusal: number;
  /** The most by which a tick is late. */
  tickDelayMs: number;
  roomStartMs: number;
}

export const noFaults = (): Faults => ({
  busDelayMs: 0,
  busLoss: 0,
  storeDelayMs: 0,
  storeFailure: 0,
  storeStraggling: 0,
  searchDelayMs: 0,
  searchRefusal: 0,
  tickDelayMs: 0,
  roomStartMs: 0,
});

/** An error that the servers may meet without failing the run. */
export class InjectedFault extends Error {}
