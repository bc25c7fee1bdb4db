import type { ActionResult } from "../../protocol/messages.ts";
import type { Verdict } from "../calls.ts";
import type { Herald } from "../herald.ts";
import type { Resident } from "../resident.ts";
import type { RoomContext } from "../room-context.ts";
import type { Roster } from "../roster.ts";
import { noteResult } from "../trail.ts";

/** Long enough for a blow to be given up on in one room, and for the word of that to reach another. */
const FOLLOW_WITHIN_MS = 10_000;

/** Gives each of a player's actions its one result, in whichever room the character is by then. */
export class Answers {
  private readonly room: RoomContext;
  private readonly roster: Roster;
  private readonly herald: Herald;

  constructor(room: RoomContext, roster: Roster, herald: Herald) {
    this.room = room;
    this.roster = roster;
    this.herald = herald;
    // The room that was working a result out may die now, or its message be lost.
    roster.on("arriving", (resident) => {
      const dueAt = room.clock.now() + FOLLOW_WITHIN_MS;
      resident.unanswered &&= resident.unanswered.map((action) => ({ dueAt, ...action }));
    });
  }

  /** `outcome` gives nothing if a chase has begun, which will answer in its turn. */
  expect(resident: Resident, id: number, outcome: Promise<ActionResult | undefined>): void {
    const { id: character, login } = resident;
    resident.unanswered = [...without(resident, { id, login }), { id, login }];
    const send = async (result: ActionResult | undefined): Promise<void> => {
      const present = this.roster.residents.get(character);
      if (result && present) this.give(present, { id, login, result });
      // If this does not get through, the character's new room gives up waiting for it.
      else if (result) await this.room.command(character, "answer", { id, login, result }).catch(() => {});
    };
    outcome.then(send).catch(this.room.game.onError);
  }

  /** A later login numbers its actions afresh, and must not take an earlier one's answer for its own. */
  give(resident: Resident, { id, login, result }: Verdict): void {
    const rest = without(resident, { id, login });
    if (rest.length === (resident.unanswered?.length ?? 0)) return;
    resident.unanswered = rest.length > 0 ? rest : undefined;
    noteResult(resident, result, this.room.clock.now());
    if (login === resident.login) this.herald.notify(resident, ["acted", { id, ...result }]);
  }

  giveUpOverdue(resident: Resident, now: number): void {
    for (const { id, login, dueAt = Infinity } of resident.unanswered ?? []) {
      if (login !== resident.login) this.give(resident, { id, login, result: { done: false, reason: "disconnected" } });
      else if (now > dueAt && resident.chase?.action?.id !== id)
        this.give(resident, { id, login, result: { done: false, reason: "busy" } });
    }
  }
}

const without = (
  { unanswered = [] }: Resident,
  { id, login }: Omit<Verdict, "result">,
): NonNullable<Resident["unanswered"]> => unanswered.filter((action) => action.id !== id || action.login !== login);
