import type { Player } from "../../src/sdk/player.ts";
import { HABITS } from "./habits.ts";
import type { Stage } from "./stage.ts";

const DAY_MS = 86_400_000;
/** Several times worse than a cheap crystal. */
const MOST_DRIFT = 0.0003;

/** Someone who plays one character through the real client, and logs in again whenever that ends. */
export class Bot {
  readonly id: string;
  /** The latest login, from when it is in the game until it is not. */
  player: Player | undefined;
  private readonly stage: Stage;
  /** How many times longer than the hastiest this login takes between requests. */
  private slowness = 1;
  private isResting = false;
  private hasQuit = false;
  private isHoldingKeys = false;
  private cancelTurn: (() => void) | undefined;

  constructor(stage: Stage, id: string) {
    this.stage = stage;
    this.id = id;
    this.logIn();
  }

  /** Lets go of the keys, and leaves any other request to end by itself. */
  rest(): void {
    const { player } = this;
    this.isResting = true;
    if (player && this.isHoldingKeys) this.stage.checker.outcomes.expect(player, "stops", player.stop());
    this.isHoldingKeys = false;
  }

  play(): void {
    this.isResting = false;
  }

  quit(): void {
    this.hasQuit = true;
    void this.player?.leave();
  }

  /** From a new machine. Any earlier login is left to find that it has been replaced. */
  logIn(): void {
    const { sim, dice, story, checker } = this.stage;
    this.player = undefined;
    this.cancelTurn?.();
    const player = sim.connect(this.id, {
      prediction: dice.chance(0.5),
      progress: dice.chance(0.1),
      link: { roundTripMs: dice.anyScale(10, 400), jitter: dice.between(0, 0.5), loss: dice.oneOf([0, 0, 0.01]) },
      clockOffsetMs: dice.between(-DAY_MS, DAY_MS),
      clockDrift: dice.between(-MOST_DRIFT, MOST_DRIFT),
      rejoinMs: Infinity,
    });
    this.slowness = dice.oneOf([1, 3, 6]);
    story.tell(this.id, "logs in");
    player.on("reconnecting", () => story.tell(this.id, "reconnecting"));
    player.on("disconnect", ({ reason }) => {
      story.tell(this.id, "logged out", reason);
      if (this.player === player) this.comeBack();
    });
    const begin = (): void => {
      this.player = player;
      checker.welcome(player);
      this.takeTurnIn(0, player);
    };
    player.ready.then(begin, () => this.comeBack());
  }

  private comeBack(): void {
    const { sim, dice } = this.stage;
    this.player = undefined;
    this.cancelTurn?.();
    if (!this.hasQuit) sim.clock.at(sim.clock.now() + dice.anyScale(1, 5000), () => this.logIn());
  }

  private takeTurnIn(ms: number, player: Player): void {
    const { machine } = this.stage.sim.linkOf(player);
    this.cancelTurn?.();
    this.cancelTurn = machine.at(machine.now() + ms * this.slowness, () => this.takeTurn(player));
  }

  /** Sometimes sees a request through, and sometimes makes the next before the server has heard of it. */
  private takeTurn(player: Player): void {
    const { dice, story, checker } = this.stage;
    const isPatient = dice.chance(0.35);
    this.takeTurnIn(isPatient ? dice.between(3000, 20_000) : dice.anyScale(10, 4000), player);
    const [name, habit] = dice.weighted(HABITS);
    const request = this.isResting ? undefined : habit(player, dice);
    if (!request) return;
    const { cancelTurn } = this;
    story.tell(this.id, name);
    checker.outcomes.expect(player, name, request);
    this.isHoldingKeys ||= habit === HABITS.steers[1] || habit === HABITS.turns[1];
    void request.then(() => {
      if (this.player === player && this.cancelTurn === cancelTurn) this.takeTurnIn(dice.anyScale(10, 5000), player);
    });
  }
}
