import { type Plan, stanceAt } from "../../movement/plan.ts";
import { planSince, planUntil } from "../../movement/plan-edits.ts";
import { withinReach } from "../../movement/reach.ts";
import type { ActionResult, ActionUse } from "../../protocol/messages.ts";
import { distance } from "../../world/geometry.ts";
import type { Blow } from "../calls.ts";
import type { Chase, Resident } from "../resident.ts";
import type { RoomContext } from "../room-context.ts";
import type { Roster } from "../roster.ts";
import type { Answers } from "./answers.ts";
import type { AreaWatch } from "./area-watch.ts";
import { type ChaseEnd, Chases } from "./chases.ts";
import type { Crowd } from "./crowd.ts";
import { type ActionDefinition, type Actor, Refusal } from "./definition.ts";
import { frozenCopy } from "./fields.ts";

/** How much of an actor's plan goes with a blow: more than the time that the way to another room may take. */
const ACTOR_PLAN_MS = 2000;

/** An action that was asked for. A player's has the number that its answer carries. */
export interface Attempt extends ActionUse {
  readonly action: string;
  readonly id?: number;
}

interface Surroundings {
  readonly roster: Roster;
  readonly crowd: Crowd;
  readonly areas: AreaWatch;
  readonly actorOf: (resident: Resident) => Actor;
  readonly roomOf: (id: string) => string | undefined;
  readonly answers: Answers;
}

const refused = (reason: string): ActionResult => ({ done: false, reason });

/** Checks actions: the actor's side in the actor's room, and reach in the target's, at the instant that it is judged. */
export class Actions {
  readonly chases: Chases;
  private readonly room: RoomContext;
  private readonly around: Surroundings;
  /** Game code that waits for an action with a chase. It is told `interrupted` if the chase leaves the room. */
  private readonly waiting = new Map<Resident, (result: ActionResult | Promise<ActionResult>) => void>();

  constructor(room: RoomContext, around: Surroundings) {
    this.room = room;
    this.around = around;
    this.chases = new Chases(room, around.crowd, (...end) => this.afterChase(...end));
    around.roster.on("left", (resident) => {
      this.waiting.get(resident)?.(refused("interrupted"));
      this.waiting.delete(resident);
    });
  }

  /** A player's request. It may have come by two connections. */
  request(resident: Resident, attempt: Attempt & { readonly id: number }): void {
    if (attempt.id <= resident.lastActionId) return;
    resident.lastActionId = attempt.id;
    this.around.answers.expect(resident, attempt.id, this.attempt(resident, attempt));
  }

  /** Game code's. */
  async order(resident: Resident, attempt: Attempt): Promise<ActionResult> {
    const waited = Promise.withResolvers<ActionResult>();
    return (await this.attempt(resident, attempt, waited.resolve)) ?? waited.promise;
  }

  /** In the target's room. */
  async judge(target: Resident, { action: name, input, map, plan, actor }: Blow): Promise<ActionResult> {
    const { game, tract, area } = this.room;
    const action = this.definitionOf(name);
    if (!action || map !== tract.map) return refused("out-of-reach");
    return this.guarded(async () => {
      const checked = await this.check(action, input);
      const now = area.movers.now();
      if (!this.catchUp(target, now)) return refused("busy");
      if (target.posture === "dead") return refused("dead");
      if (target.id !== actor.id && !this.reaches(action, plan, target.plan, now)) return refused("out-of-reach");
      const seen = { ...this.around.crowd.snapshot(actor, plan), areas: actor.areas };
      const result = await action.run({
        actor: seen,
        target: this.around.actorOf(target),
        input: checked,
        server: game.api,
      });
      return result === undefined ? { done: true } : { done: true, result: frozenCopy(result, "The action's result") };
    });
  }

  /** Gives nothing if a chase has begun, which will answer in its turn. */
  private async attempt(
    resident: Resident,
    attempt: Attempt,
    onChaseEnd?: (result: ActionResult | Promise<ActionResult>) => void,
  ): Promise<ActionResult | undefined> {
    const action = this.definitionOf(attempt.action);
    if (!action) return refused("unknown-action");
    const { range, chases } = action;
    if (range === undefined || resident.posture === "dead") return this.perform(resident, action, attempt);

    const { movers } = this.room.area;
    const now = movers.now();
    const { target = resident.id } = attempt;
    const quarry = target === resident.id ? "unknown-target" : this.around.crowd.aimAt(target, now);
    if (typeof quarry === "string") return refused(quarry);
    if (!chases || withinReach(movers.terrain, movers.poseOf(resident, now), quarry, range))
      return this.perform(resident, action, attempt);

    this.chases.end(resident, "interrupted");
    if (onChaseEnd) this.waiting.set(resident, onChaseEnd);
    this.chases.start(resident, { target, range, sprint: true, action: attempt });
    return undefined;
  }

  private afterChase(resident: Resident, { action: attempt }: Chase, end: ChaseEnd): void {
    const action = attempt && this.definitionOf(attempt.action);
    if (!attempt || !action) return;
    const { id } = attempt;
    const result = end === "caught" ? this.perform(resident, action, attempt) : Promise.resolve(refused(end));
    this.waiting.get(resident)?.(result);
    this.waiting.delete(resident);
    if (id !== undefined) this.around.answers.expect(resident, id, result);
  }

  private perform(resident: Resident, action: ActionDefinition, attempt: Attempt): Promise<ActionResult> {
    const { area, tract, command } = this.room;
    const { roster, actorOf, roomOf } = this.around;
    const { action: name, input } = attempt;
    const target = action.range === undefined ? resident.id : (attempt.target ?? resident.id);
    return this.guarded(async () => {
      const checked = await this.check(action, input);
      const now = area.movers.now();
      if (!this.catchUp(resident, now)) return refused("busy");
      if (resident.posture === "dead") return refused("dead");
      if (now < (resident.cooldowns[name] ?? 0)) return refused("too-soon");
      const begun: unknown = action.begin?.(actorOf(resident), checked);
      // Its refusal would come after the deed.
      if (begun instanceof Promise) throw new TypeError(`The action "${name}" has an async begin. Await in run.`);
      if (action.cooldownMs) resident.cooldowns = { ...resident.cooldowns, [name]: now + action.cooldownMs };
      if (action.durationMs) resident.action = { name, time: now, target: target === resident.id ? "" : target };
      if (action.cooldownMs || action.durationMs) area.movers.emit("changed", resident);

      const { id, isPlayer, posture, fields, areas } = resident;
      const plan = planUntil(planSince(resident.plan, now), now + ACTOR_PLAN_MS);
      const blow: Blow = {
        action: name,
        input,
        map: tract.map,
        plan,
        actor: { id, name: resident.name, isPlayer, posture, fields, areas },
      };
      const local = roster.residents.get(target);
      if (local) return this.judge(local, blow);
      return command(target, "judge", blow, roomOf(target)).then(
        (answer) => answer?.result ?? refused("unknown-target"),
        () => refused("busy"),
      );
    });
  }

  /** Brings a character and its areas to this instant, and tells whether it is still this room's. */
  private catchUp(resident: Resident, now: number): boolean {
    const isHere = (): boolean => this.around.roster.residents.get(resident.id) === resident;
    if (isHere()) this.around.areas.catchUp(resident, now);
    return isHere();
  }

  private reaches({ range = 0, needsSight = true }: ActionDefinition, actor: Plan, target: Plan, now: number): boolean {
    const { terrain } = this.room.area.movers;
    const [from, to] = [stanceAt(actor, now), stanceAt(target, now)];
    if (withinReach(terrain, from, to, range)) return true;
    const rise = Math.abs(terrain.locate(from).y - terrain.locate(to).y);
    return !needsSight && from.surface === to.surface && Math.max(distance(from, to), rise) <= range;
  }

  private async check({ input: schema }: ActionDefinition, input: unknown): Promise<unknown> {
    const checked = await schema?.["~standard"].validate(input);
    if (checked?.issues) throw new Refusal("invalid-input");
    return checked?.value;
  }

  private guarded(task: () => Promise<ActionResult>): Promise<ActionResult> {
    return task().catch((error) => {
      if (error instanceof Refusal) return refused(error.message);
      this.room.game.onError(error);
      return refused("error");
    });
  }

  private definitionOf(name: string): ActionDefinition | undefined {
    const { actions = {} } = this.room.game.rules;
    return Object.hasOwn(actions, name) ? actions[name] : undefined;
  }
}
