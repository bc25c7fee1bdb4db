import { contains, distanceToRect, type Point, type Rect } from "../world/geometry.ts";
import type { Portal } from "../world/portal.ts";
import type { Spot } from "../world/surface.ts";
import type { Thing } from "../world/things.ts";
import { andThen } from "./and-then.ts";
import type { Character, GoalRequest } from "./character.ts";
import type { Doors } from "./doors.ts";
import type { Journey, Target } from "./goals.ts";
import { endsInUse, type Movers } from "./movers.ts";
import { ARRIVED, type Ending, type Reason, rejected } from "./outcome.ts";
import { endTimeOf, type Plan, stanceAt } from "./plan.ts";
import { planSince, planUntil } from "./plan-edits.ts";
import { roundSpeedDown } from "./precision.ts";
import { canUse } from "./reach.ts";
import { isNewer, ORDER_ID } from "./request-id.ts";
import { Searches, type SearchOptions } from "./searches.ts";
import { dismountSpot, mount, sit, standUp } from "./seats.ts";
import { DIRECTION_LIFE_MS, planSteering, STRETCH_MS, type Steering } from "./steer.ts";
import type { Territory } from "./territory.ts";

/** A stretch is renewed with this much left, which outlasts a tick and the way to a distant watcher. */
const RENEW_AT_MS = 800;

export interface RequestOptions extends SearchOptions {
  /** Where to walk to from here for a place: to the place, or to a portal on the way to it. */
  readonly places: { get(name: string, from: Spot): (Spot & { readonly isOnTheWay?: boolean }) | undefined };
}

interface Request {
  readonly id: number;
}

interface TravelRequest extends Request {
  readonly sprint: boolean;
}

/** Checks and orders what characters ask for, and sees each request to its one outcome. */
export class Requests {
  private readonly movers: Movers;
  private readonly doors: Doors;
  private readonly territory: Territory;
  private readonly places: RequestOptions["places"];
  private readonly searches: Searches;
  /** How to call off the timer of a character on its way to use a thing. */
  private readonly arrivals = new Map<Character, () => void>();

  constructor(movers: Movers, doors: Doors, territory: Territory, options: RequestOptions) {
    this.movers = movers;
    this.doors = doors;
    this.territory = territory;
    this.places = options.places;
    this.searches = new Searches(movers, options, (...approval) => this.setOff(...approval));
    movers.on("planned", (character) => this.cancelArrival(character));
  }

  move(character: Character, request: TravelRequest & Point): void {
    const point = { x: request.x, z: request.z };
    const isInWorld = contains(this.movers.terrain.bounds, point);
    this.seek(character, request, isInWorld ? { kind: "click", point } : "invalid-goal");
  }

  travel(character: Character, request: TravelRequest & { readonly place: string }): void {
    this.seek(character, request, this.placeTarget(character, request.place) ?? "unknown-place");
  }

  /** Only game code may name a surface. */
  goTo(character: Character, request: TravelRequest, spot: Spot): void {
    const surface = this.movers.terrain.surfaces[spot.surface];
    this.seek(
      character,
      request,
      surface && contains(surface, spot) ? { kind: "place", name: "", spot } : "invalid-goal",
    );
  }

  /** Walks into reach of a thing, and uses it on arrival. */
  interact(character: Character, request: TravelRequest & { readonly thing: string }): void {
    const thing = this.movers.terrain.things.get(request.thing);
    this.seek(character, request, thing ? { kind: "thing", thing } : "unknown-thing");
  }

  steer(character: Character, { id, heading, forward, turn, sprint }: Request & Steering): void {
    const { movers } = this;
    const now = movers.now();
    movers.advance(character, now);
    const { activity } = character;
    if (activity?.kind === "steering" && activity.id === id) {
      activity.expiresAt = now + DIRECTION_LIFE_MS;
      this.keepSteering(character, now);
      return;
    }
    const isValid = heading === undefined || Math.abs(heading) <= 2 * Math.PI;
    if (!this.admit(character, id, isValid ? undefined : "invalid-direction")) return;
    this.searches.drop(character, { outcome: "replaced" });
    standUp(movers, character, now);
    const steering = { heading, forward, turn, sprint };
    const start: Plan = { start: movers.stanceOf(character, now), segments: [] };
    const plan = planSteering(movers.terrain, movers.gaitOf(character), start, steering, now + STRETCH_MS);
    movers.begin(character, { kind: "steering", id, steering, expiresAt: now + DIRECTION_LIFE_MS }, plan);
  }

  stop(character: Character, { id }: Request): void {
    if (!this.admit(character, id)) return;
    this.halt(character, this.movers.now(), { outcome: "stopped" }, id);
    this.movers.emit("ended", character, id, { outcome: "stopped" });
  }

  /** Gets up from a seat, or off a mount. */
  stand(character: Character, { id }: Request): void {
    const { movers } = this;
    if (!this.admit(character, id)) return;
    const now = movers.now();
    if (character.mount !== undefined) {
      const spot = dismountSpot(movers, character, now);
      if (!spot) {
        movers.emit("ended", character, id, rejected("no-room"));
        return;
      }
      const { heading } = movers.stanceOf(character, now);
      character.mount = undefined;
      movers.place(character, spot, heading, now);
      this.endAll(character, { outcome: "replaced" });
    }
    standUp(movers, character, now);
    movers.emit("ended", character, id, ARRIVED);
  }

  /** What the tick does for held keys. */
  keepSteering(character: Character, now: number): void {
    if (character.planEndsAt - now <= RENEW_AT_MS) this.renewSteering(character, now);
  }

  /** Adds the next stretch to the present one, on the same time axis and never past the direction's life. */
  private renewSteering(character: Character, now: number, plan = character.plan): void {
    const { activity } = character;
    if (activity?.kind !== "steering") return;
    const until = Math.min(now + STRETCH_MS, activity.expiresAt);
    const endTime = endTimeOf(plan);
    if (endTime - now > RENEW_AT_MS || endTime >= until) return;
    const { movers } = this;
    // A stretch that ran out has halted on every screen, so the next starts from rest.
    const kept = endTime > now ? planSince(plan, now) : { start: movers.stanceOf(character, now), segments: [] };
    movers.setPlan(character, planSteering(movers.terrain, movers.gaitOf(character), kept, activity.steering, until));
  }

  /** Works out the rest of the stretch again, since it may stand at a wall that has just gone. */
  steerAfresh(character: Character, opened: Rect): void {
    if (character.activity?.kind !== "steering") return;
    const now = character.sweptUntil;
    const reach = (this.movers.gaitOf(character).sprintSpeed * STRETCH_MS) / 1000 + 1;
    if (distanceToRect(stanceAt(character.plan, now), opened) > reach) return;
    // A millisecond of the old stretch is kept, and with it the speed.
    this.renewSteering(character, now, planUntil(character.plan, now + 1));
  }

  /** Goes on with the same requests on a plan at another speed. */
  changePace(character: Character, plan: Plan, now: number): void {
    const { activity } = character;
    const isSteering = activity?.kind === "steering";
    this.movers.setPlan(character, isSteering ? planUntil(plan, Math.min(now + STRETCH_MS, activity.expiresAt)) : plan);
    this.renewSteering(character, now);
    this.resume(character);
  }

  /** Calls off timers and searches, and leaves the requests open for {@link resume}. */
  suspend(character: Character): void {
    this.searches.suspend(character);
    this.cancelArrival(character);
  }

  resume(character: Character): void {
    this.useOnArrival(character);
    this.searches.restart(character);
  }

  /** For a character that a portal has just put down. */
  goOnBeyond(character: Character, portal: Portal, speed: number): void {
    const { movers } = this;
    const { activity } = character;
    const start: Plan = { start: { ...character.plan.start, speed: roundSpeedDown(speed) }, segments: [] };
    const teleported: Ending = { outcome: "stopped", reason: "teleported" };
    this.searches.drop(character, teleported);
    if (activity?.kind === "steering") {
      const until = Math.min(start.start.time + STRETCH_MS, activity.expiresAt);
      movers.setPlan(
        character,
        planSteering(movers.terrain, movers.gaitOf(character), start, activity.steering, until),
      );
      return;
    }
    const target = activity?.goal.target;
    const aim = target?.kind === "place" ? target.spot : target?.kind === "click" ? target.point : undefined;
    const wasAim = aim !== undefined && distanceToRect(aim, portal.area) === 0;
    const onward = wasAim && target?.kind === "place" && target.isOnTheWay && this.placeTarget(character, target.name);
    if (activity && onward) {
      character.activity = undefined;
      this.searches.request(character, { id: activity.id, target: onward, sprint: activity.goal.sprint });
    } else {
      movers.finish(character, wasAim ? ARRIVED : teleported);
    }
  }

  halt(character: Character, now: number, ending: Ending, requestId?: number): void {
    this.movers.halt(character, now, ending, requestId);
    this.searches.drop(character, ending);
  }

  /** Ends the request being served and the goal that waits. */
  endAll(character: Character, ending: Ending): void {
    this.movers.finish(character, ending);
    this.searches.drop(character, ending);
    this.cancelArrival(character);
  }

  /** Ignores what is stale, and turns down what is wrong before it can touch the present plan. */
  private admit(character: Character, id: number, fault?: Reason): boolean {
    if (id !== ORDER_ID) {
      if (character.lastRequestId !== undefined && !isNewer(id, character.lastRequestId)) return false;
      character.lastRequestId = id;
    }
    this.movers.advance(character, this.movers.now());
    const reason = fault ?? (character.posture === "dead" ? "dead" : undefined);
    if (reason) this.movers.emit("ended", character, id, rejected(reason));
    return reason === undefined;
  }

  private seek(character: Character, { id, sprint }: TravelRequest, target: Target | Reason): void {
    if (typeof target === "string") {
      this.admit(character, id, target);
    } else if (this.admit(character, id)) {
      standUp(this.movers, character, this.movers.now());
      this.searches.request(character, { id, target, sprint });
    }
  }

  private placeTarget(character: Character, name: string): Target | undefined {
    const way = this.places.get(name, stanceAt(character.plan, this.movers.now()));
    return (
      way && { kind: "place", name, spot: { x: way.x, z: way.z, surface: way.surface }, isOnTheWay: way.isOnTheWay }
    );
  }

  private setOff(character: Character, request: GoalRequest, { plan, ending }: Journey): void {
    this.movers.begin(character, { kind: "goal", id: request.id, goal: request, ending }, plan);
    this.useOnArrival(character);
  }

  /** Waits for the very instant rather than for a tick: a door should open as the hand reaches it. */
  private useOnArrival(character: Character): void {
    const { movers } = this;
    const { activity, plan } = character;
    if (activity?.kind !== "goal" || activity.goal.target.kind !== "thing" || !endsInUse(activity)) return;
    const { thing } = activity.goal.target;
    const finish = (ending: Ending): void => {
      if (character.activity === activity && movers.characters.get(character.id) === character)
        movers.finish(character, ending);
    };
    const use = (): void => {
      this.arrivals.delete(character);
      const now = movers.now();
      const pose = movers.poseOf(character, now);
      if (character.activity !== activity) return;
      // The player has already asked for something else.
      if (character.waiting) movers.finish(character, { outcome: "replaced" });
      else if (!canUse(movers.terrain, pose, thing)) movers.finish(character, rejected("out-of-reach"));
      else if (!this.territory.owns(thing)) movers.emit("atForeignThing", character, thing);
      else void andThen(this.use(character, thing, now), finish);
    };
    if (endTimeOf(plan) <= movers.now()) use();
    else this.arrivals.set(character, movers.at(endTimeOf(plan), use));
  }

  private cancelArrival(character: Character): void {
    this.arrivals.get(character)?.();
    this.arrivals.delete(character);
  }

  private use(character: Character, thing: Thing, now: number): Ending | Promise<Ending> {
    if (thing.kind === "door") return this.doors.use(thing);
    if (thing.kind === "mount") return mount(this.movers, character, thing, now);
    return sit(this.movers, character, thing, now);
  }
}
