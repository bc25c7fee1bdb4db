import { isDeepStrictEqual } from "node:util";
import type { SavedCharacter } from "../../storage/records.ts";
import { sleep } from "../membership.ts";
import type { Resident } from "../resident.ts";
import type { RoomContext } from "../room-context.ts";
import type { Roster } from "../roster.ts";
import type { Fields } from "./definition.ts";

/** A room that has heard nothing of a transaction for this long finds out from the store how it ended. */
const PATIENCE_MS = 3000;
const RETRY_MS = 500;

export interface Proposal {
  readonly transaction: string;
  /** All of the fields, as the changes were worked out from. */
  readonly before: Fields;
  readonly changes: Fields;
}

export interface Pledge {
  readonly epoch: number;
  /** With the changes made. */
  readonly record: SavedCharacter;
}

interface Hold extends Proposal {
  /** Told whether the transaction is known to be saved. */
  readonly settle: (isSaved: boolean) => void;
}

/** A room's part in a transaction: it keeps a character still in storage while one statement changes them all. */
export class Escrow {
  private readonly room: RoomContext;
  private readonly roster: Roster;
  private readonly holds = new Map<string, Hold>();

  constructor(room: RoomContext, roster: Roster) {
    this.room = room;
    this.roster = roster;
  }

  /** Whether a transaction that is being decided would change any of the same fields. */
  clashes({ id }: Resident, changes: Fields): boolean {
    const held = this.holds.get(id)?.changes;
    return held !== undefined && Object.keys(changes).some((name) => Object.hasOwn(held, name));
  }

  /** Gives nothing if the proposal is out of date, or another is being decided. */
  pledge(resident: Resident, proposal: Proposal): Promise<Pledge | undefined> {
    const { roster, room } = this;
    if (roster.isPinned(resident.id) || !isDeepStrictEqual(resident.fields, proposal.before))
      return Promise.resolve(undefined);
    const changes = room.game.fields.changed({}, proposal.changes);
    // Unchecked: once the transaction is saved, nothing may keep the character from taking it.
    const changed = (): Fields => Object.freeze({ ...resident.fields, ...changes });
    const pledged = Promise.withResolvers<Pledge | undefined>();
    const settled = Promise.withResolvers<boolean>();
    this.holds.set(resident.id, { ...proposal, settle: settled.resolve });
    const cancel = room.clock.at(room.clock.now() + PATIENCE_MS, () => settled.resolve(false));

    roster.pin(resident, async () => {
      // A new epoch, so that no save that is still on its way can land on top of the transaction.
      const isPledged = await roster.renew(resident).catch(() => false);
      const record = {
        ...roster.recordOf(resident),
        fields: room.game.fields.saved(changed()),
        transaction: proposal.transaction,
      };
      pledged.resolve(isPledged ? { epoch: resident.epoch, record } : undefined);
      const isKnownSaved = isPledged && (await settled.promise);
      cancel();
      if (isKnownSaved) resident.epoch++;
      if (isKnownSaved || (await this.findOut(resident, proposal.transaction))) resident.fields = changed();
      this.holds.delete(resident.id);
      room.area.movers.emit("changed", resident);
    });
    return pledged.promise;
  }

  settle({ id }: Resident, transaction: string, isSaved: boolean): Promise<void> {
    const hold = this.holds.get(id);
    if (hold?.transaction === transaction) hold.settle(isSaved);
    return this.roster.unpinned(id);
  }

  /** Taking the next epoch shuts the transaction out, if it has not landed; if that fails, the store tells why. */
  private async findOut(resident: Resident, transaction: string): Promise<boolean> {
    const { store, clock, game, membership } = this.room;
    while (!membership.hasEnded) {
      try {
        if (await this.roster.renew(resident)) return false;
        const row = await store.character(resident.id);
        if (row?.owner?.process === membership.id) resident.epoch = row.epoch;
        return row?.record.transaction === transaction;
      } catch (error) {
        game.onError(error);
        await sleep(clock, RETRY_MS);
      }
    }
    return false;
  }
}
