import type { Character } from "../movement/character.ts";
import type { Ending } from "../movement/outcome.ts";
import { poseAt } from "../movement/plan.ts";
import { ORDER_ID } from "../movement/request-id.ts";
import type { Approval } from "../protocol/messages.ts";
import { encodePlan } from "../protocol/plan-codec.ts";
import type { Notice, Resident } from "./resident.ts";
import type { RoomContext } from "./room-context.ts";
import type { Roster } from "./roster.ts";
import type { Session, Sessions } from "./sessions.ts";

const BACKLOG_SIZE = 32;
/** By then a notice has arrived, or the client has given the connection up and ended its requests itself. */
const DELIVERED_AFTER_MS = 8000;

type Draft<Message> = { -readonly [Key in keyof Message]: Message[Key] };

/** Tells each player about their own character: plans, outcomes and progress. */
export class Herald {
  private readonly room: RoomContext;
  private readonly roster: Roster;
  private readonly sessions: Sessions;
  /** The epoch that each connection has been welcomed to. */
  private readonly welcomed = new WeakMap<Session, number>();
  private progressAt = 0;

  constructor(room: RoomContext, roster: Roster, sessions: Sessions) {
    this.room = room;
    this.roster = roster;
    this.sessions = sessions;
    room.area.movers.on("planned", this.sendPlan).on("ended", this.sendOutcome);
  }

  /** Brings a player up to date who has just got through to the character. */
  welcome(resident: Resident): void {
    const session = this.sessions.of(resident);
    if (session && this.welcomed.get(session) !== resident.epoch) this.sendPlan(resident, undefined);
    const now = this.room.clock.now();
    for (const { notice, sentAt = now } of resident.backlog.splice(0)) {
      if (now < sentAt + DELIVERED_AFTER_MS) this.notify(resident, notice, sentAt);
    }
  }

  /** What must not be lost waits for the player's connection. */
  notify(resident: Resident, notice: Notice, firstSentAt = this.room.clock.now()): void {
    if (!resident.isPlayer) return;
    const session = this.sessions.of(resident);
    session?.peer.send(notice[0], notice[1]);
    // It has no id by which a client could tell a repeat.
    if (session && notice[0] === "message") return;
    const { backlog } = resident;
    backlog.push({ notice, sentAt: session && firstSentAt });
    while (backlog.length > BACKLOG_SIZE || (backlog[0].sentAt ?? Infinity) + DELIVERED_AFTER_MS < firstSentAt)
      backlog.shift();
  }

  sendProgress(time: number): void {
    for (const resident of this.roster.residents.values()) {
      if (!resident.wantsProgress || resident.plan.segments.length === 0 || resident.planEndsAt <= this.progressAt)
        continue;
      this.sessions.of(resident)?.peer.send("progress", { ...this.room.area.movers.poseOf(resident, time), time });
    }
    this.progressAt = time;
  }

  private readonly sendPlan = (character: Character, requestId: number | undefined): void => {
    const resident = this.roster.residents.get(character.id);
    const session = resident && this.sessions.of(resident);
    if (!session) return;
    const { plan, jumps, mount, speedFactor, posture, epoch, login } = resident;
    const { time } = plan.start;
    const { x, y, z, floor, heading, surface, speed } = poseAt(this.room.map.world.terrain, plan, time);
    const text = encodePlan(plan, plan.start);
    const approval: Draft<Approval> = { x, y, z, floor, heading, surface, speed, time, plan: text, jumps };
    const isFirst = this.welcomed.get(session) !== epoch;
    // The last room's answer to the present request may reach the client after this, and be ignored.
    const id = requestId ?? (isFirst ? resident.activity?.id : undefined);
    if (id !== undefined && id !== ORDER_ID) approval.id = id;
    if (mount !== undefined) approval.mount = mount;
    if (speedFactor !== 1) approval.speedFactor = speedFactor;
    if (posture !== "standing") approval.posture = posture;
    if (isFirst) {
      approval.welcome = { epoch, login };
      approval.fields = this.room.game.fields.syncedText(resident.fields);
      this.welcomed.set(session, epoch);
    }
    session.peer.send("plan", approval);
  };

  private readonly sendOutcome = (character: Character, id: number, ending: Ending): void => {
    const { game, map } = this.room;
    const resident = this.roster.residents.get(character.id);
    game.onOutcome(ending);
    if (!resident || id === ORDER_ID) return;
    this.notify(resident, [
      "outcome",
      { id, ...ending, pose: poseAt(map.world.terrain, resident.plan, resident.sweptUntil) },
    ]);
    if (ending.outcome === "rejected") game.onRejected(resident, ending);
  };
}
