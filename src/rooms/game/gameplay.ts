import { ORDER_ID } from "../../movement/request-id.ts";
import type { Arrival, Commands } from "../calls.ts";
import type { Herald } from "../herald.ts";
import type { Mirrors } from "../mirrors.ts";
import type { Publisher } from "../publisher.ts";
import type { Resident } from "../resident.ts";
import type { RoomContext } from "../room-context.ts";
import type { Roster } from "../roster.ts";
import type { Sessions } from "../sessions.ts";
import { readTrail } from "../trail.ts";
import { Actions } from "./actions.ts";
import { type Backstage, ResidentActor } from "./actor.ts";
import { Answers } from "./answers.ts";
import { AreaWatch } from "./area-watch.ts";
import { Crowd } from "./crowd.ts";
import { type Actor, Refusal } from "./definition.ts";
import { Escrow } from "./escrow.ts";
import { NpcHome } from "./npc-home.ts";

const THINK_MS = 600;

export interface RoomParts {
  readonly roster: Roster;
  readonly sessions: Sessions;
  readonly herald: Herald;
  readonly publisher: Publisher;
  readonly mirrors: Mirrors;
  /** Puts a character somewhere else, in whichever room that is. Tells whether it got there. */
  readonly send: (resident: Resident, arrival: Arrival) => Promise<boolean>;
}

/** Runs a game's rules in one room. */
export class Gameplay {
  readonly actions: Actions;
  /** What can be done to a character from outside its room. */
  readonly commands: Commands;
  readonly crowd: Crowd;
  private readonly room: RoomContext;
  private readonly roster: Roster;
  private readonly stage: Backstage;
  private readonly answers: Answers;
  private readonly areas: AreaWatch;
  private readonly home: NpcHome;
  /** Those whose `onJoin` waits for their connection, so that it can message, move or kick them. */
  private readonly newcomers = new Set<Resident>();
  private ticks = 0;

  constructor(room: RoomContext, parts: RoomParts) {
    const { roster, sessions, herald, publisher, mirrors, send } = parts;
    const { rules, api, atlas } = room.game;
    const crowd = new Crowd(room, parts);
    this.crowd = crowd;
    this.room = room;
    this.roster = roster;
    this.areas = new AreaWatch(room, roster, (resident, area, entered) =>
      this.run(resident, (actor) => (entered ? rules.onEnterArea : rules.onLeaveArea)?.(actor, area, api)),
    );
    this.answers = new Answers(room, roster, herald);
    this.actions = new Actions(room, {
      roster,
      crowd,
      answers: this.answers,
      areas: this.areas,
      actorOf: (resident) => this.actorOf(resident),
      roomOf: (id) => mirrors.roomOf(id),
    });
    this.stage = {
      room,
      roster,
      crowd,
      actions: this.actions,
      escrow: new Escrow(room, roster),
      kick: (resident, reason) => sessions.kick(resident, reason),
      async teleport(resident, to) {
        const arrived = await send(resident, { ...atlas.locate(to, room.tract.map), via: { kind: "teleport" } });
        if (!arrived)
          throw new Error("The room there is not running or did not answer, so the character has stayed where it was.");
      },
    };
    this.commands = this.makeCommands();
    this.home = new NpcHome(room, roster, (id) => publisher.views.has(id));

    roster.on("arrived", (resident, isNew) => {
      if (isNew) this.newcomers.add(resident);
      if (!resident.isPlayer) this.greet(resident);
    });
    roster.on("releasing", (resident) => {
      this.greet(resident);
      this.areas.leaveAll(resident);
      this.run(resident, (actor) => rules.onLeave?.(actor, api));
    });
    room.area.movers.on("ended", ({ id }, requestId, ending) => {
      const resident = requestId === ORDER_ID ? roster.residents.get(id) : undefined;
      if (resident) resident.lastOutcome = ending;
    });
  }

  /** Everyone must have been advanced to `now`. */
  tick(now: number): void {
    const { rules, api, tickMs } = this.room.game;
    const { onThink, thinkMs = THINK_MS } = rules;
    const period = Math.ceil(thinkMs / tickMs);
    const { residents } = this.roster;
    this.home.tick(now);
    for (const resident of this.newcomers) this.greet(resident);
    this.areas.tick(now);
    this.ticks++;
    for (const resident of residents.values()) {
      // Characters take turns, so that each tick has its share of the thinking.
      if (onThink && (this.ticks + resident.turn) % period === 0) this.run(resident, (actor) => onThink(actor, api));
      if (resident.chase && residents.has(resident.id)) this.actions.chases.step(resident, now);
      if (resident.unanswered) this.answers.giveUpOverdue(resident, now);
    }
  }

  /** Call when a player has got through to the character. */
  greet(resident: Resident): void {
    const { rules, api } = this.room.game;
    if (this.newcomers.delete(resident)) this.run(resident, (actor) => rules.onJoin?.(actor, api));
    if (this.roster.residents.get(resident.id) === resident) this.areas.catchUp(resident, this.room.area.movers.now());
  }

  close(): void {
    this.home.close();
  }

  private actorOf(resident: Resident): Actor {
    return new ResidentActor(resident, this.stage);
  }

  /** Whatever game code throws, now or later, costs only that call. */
  private run(resident: Resident, hook: (actor: Actor) => unknown): void {
    if (this.roster.residents.get(resident.id) !== resident) return;
    const report = (error: unknown): unknown => error instanceof Refusal || this.room.game.onError(error);
    try {
      const result = hook(this.actorOf(resident));
      if (result instanceof Promise) result.catch(report);
    } catch (error) {
      report(error);
    }
  }

  private makeCommands(): Commands {
    const { escrow } = this.stage;
    const actor = (resident: Resident): Actor => this.actorOf(resident);
    return {
      describe: (resident) => {
        const { id, name, isPlayer, map, posture, mount, fields } = actor(resident);
        return {
          id,
          name,
          isPlayer,
          map,
          room: this.room.tract.key,
          pose: actor(resident).pose(),
          posture,
          mount,
          fields,
        };
      },
      trail: (resident) => readTrail(resident, this.room.clock.now()),
      send: (resident, { type, payload }) => actor(resident).send(type, payload),
      moveTo: (resident, { to, sprint }) => actor(resident).moveTo(to, { sprint }),
      teleport: (resident, to) => actor(resident).teleport(to),
      setSpeed: (resident, factor) => actor(resident).setSpeed(factor),
      update: (resident, changes) => {
        if (escrow.clashes(resident, changes)) return false;
        actor(resident).update(changes);
        return true;
      },
      kick: (resident, { reason }) => actor(resident).kick(reason),
      judge: (resident, blow) => this.actions.judge(resident, blow),
      answer: (resident, verdict) => this.answers.give(resident, verdict),
      pledge: (resident, proposal) => escrow.pledge(resident, proposal),
      settle: (resident, { transaction, isSaved }) => escrow.settle(resident, transaction, isSaved),
    };
  }
}
