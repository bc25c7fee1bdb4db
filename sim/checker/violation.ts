export const INVARIANTS = {
  walls: "no body is in a wall or a closed door",
  speed: "no distance is beyond speed × time",
  floors: "floors change only on stairs",
  owners: "each character and each region has one owner",
  seats: "each seat has one sitter",
  outcomes: "each request has one outcome",
  convergence: "every client converges on the server",
  queues: "every queue stays bounded",
} as const;

export type Invariant = keyof typeof INVARIANTS;

export class Violation extends Error {
  override name = "Violation";
  readonly invariant: Invariant;

  constructor(invariant: Invariant, what: string, evidence?: unknown) {
    super(evidence === undefined ? what : `${what}: ${JSON.stringify(evidence)}`);
    this.invariant = invariant;
  }
}
