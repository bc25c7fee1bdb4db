import { isDeepStrictEqual } from "node:util";
import type { Host } from "../host.ts";
import { sleep } from "../membership.ts";
import type { Fields } from "./definition.ts";
import type { Pledge } from "./escrow.ts";
import type { FieldRules } from "./fields.ts";

const MAX_CHARACTERS = 64;
const MAX_ATTEMPTS = 12;
const PAUSE_MS = 20;

interface Party {
  readonly id: string;
  readonly fields: Fields;
  /** Set for a character that is not in the game. */
  readonly stored?: Pledge;
}

export interface Transaction {
  readonly id: string;
  readonly characters: readonly string[];
  readonly change: (fields: Fields[]) => void;
}

/**
 * Each room pledges its character at an epoch, and one statement then saves them all, if every epoch still stands.
 * That statement is the whole decision: a room that never hears of it reads it from the store.
 */
export async function transact(host: Host, rules: FieldRules, { id, characters, change }: Transaction): Promise<void> {
  if (new Set(characters).size !== characters.length || characters.length === 0 || characters.length > MAX_CHARACTERS) {
    throw new RangeError(`A transaction takes 1 to ${MAX_CHARACTERS} different characters.`);
  }
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const parties = await Promise.all(characters.map((character) => readParty(host, rules, character)));
    const copies = parties.map(({ fields }) => structuredClone(fields));
    const returned: unknown = change(copies);
    if (returned instanceof Promise)
      throw new TypeError("A transaction's change cannot be async, since it may be run again.");
    const changes = parties.map(({ fields }, index) => differences(fields, copies[index]));
    for (const [index, { fields }] of parties.entries()) rules.changed(fields, changes[index]);
    if (await commit(host, rules, `${id}/${attempt}`, parties, changes)) return;
    await sleep(host.clock, attempt * PAUSE_MS);
  }
  const cause = host.membership.canWrite ? "The characters kept changing" : "The database takes no writes just now";
  throw new Error(`${cause}, so the transaction was given up. Nothing was changed.`);
}

async function readParty(host: Host, rules: FieldRules, id: string): Promise<Party> {
  const live = await host.command(id, "describe", null);
  if (live) return { id, fields: live.result.fields };
  const row = await host.store.character(id);
  if (!row) throw new RangeError(`There is no character with the id ${JSON.stringify(id)}.`);
  // If it has just come in, its room's fields are the true ones; its pledge will tell.
  return { id, fields: rules.restored(row.record.fields), stored: row.owner ? undefined : row };
}

const differences = (before: Fields, after: Fields): Fields =>
  Object.fromEntries(
    Object.keys({ ...before, ...after })
      .filter((name) => !isDeepStrictEqual(before[name], after[name]))
      .map((name) => [name, after[name]]),
  );

async function commit(
  host: Host,
  rules: FieldRules,
  transaction: string,
  parties: Party[],
  changes: Fields[],
): Promise<boolean> {
  const pledges: (Pledge & { id: string })[] = [];
  let isSaved = false;
  try {
    // In one order everywhere, so that of two transactions with the same characters one gets through.
    for (const [index, { id, fields, stored }] of [...parties.entries()].sort(([, a], [, b]) =>
      a.id < b.id ? -1 : 1,
    )) {
      const saved = rules.saved({ ...fields, ...changes[index] });
      const pledge = stored
        ? { epoch: stored.epoch, record: { ...stored.record, fields: saved, transaction } }
        : (await host.command(id, "pledge", { transaction, before: fields, changes: changes[index] }))?.result;
      if (!pledge) return false;
      pledges.push({ id, ...pledge });
    }
    isSaved = await host.store.saveTogether(pledges).catch((cause) => {
      throw new Error("The database did not confirm the transaction. It has changed all of the characters or none.", {
        cause,
      });
    });
    return isSaved;
  } finally {
    const live = parties.filter(({ id, stored }) => !stored && pledges.some((pledge) => pledge.id === id));
    await Promise.allSettled(live.map(({ id }) => host.command(id, "settle", { transaction, isSaved })));
  }
}
