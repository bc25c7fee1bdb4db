/** Time is passed in, so that a test can run an hour of play in a moment. */
export interface Clock {
  /** Milliseconds. It never runs backward. */
  now(): number;
  /** Calls back once, no earlier than `time` and never from within this call. Returns a way to cancel. */
  at(time: number, callback: () => void): () => void;
}
