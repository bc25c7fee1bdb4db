import type { Database, Value } from "./database.ts";
import type { SavedCharacter, SavedEdit } from "./records.ts";

export interface ProcessRow {
  readonly id: string;
  readonly players: number;
  /** Equal for processes that can work together. */
  readonly build: string;
}

export interface Owner {
  readonly process: string;
  readonly room: string;
}

export const isSameOwner = (a: Owner | undefined, b: Owner): boolean => a?.process === b.process && a.room === b.room;

export interface CharacterRow {
  readonly epoch: number;
  /** Absent when no living process has the character. */
  readonly owner: Owner | undefined;
  /** Set when its process died with it in the game. */
  readonly isOrphaned?: true;
  readonly record: SavedCharacter;
}

export interface CharacterSave {
  readonly id: string;
  readonly epoch: number;
  readonly record: SavedCharacter;
  /** Absent to give the character up, which also ends the epoch. */
  readonly owner: Owner | undefined;
}

/**
 * Every query, written once for SQLite and PostgreSQL. A process is alive while it has a row, and a dead one never
 * comes back; so reading an owner and then swapping it, if it is still the same, needs no transaction.
 */
export class Store {
  private readonly db: Database;
  private lastSave = 0;

  constructor(database: Database) {
    this.db = database;
  }

  /** The stored value; `initial` if it is the first. */
  async setting(name: string, initial: string): Promise<string> {
    await this.db.query("INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING", [name, initial]);
    return (await this.db.query<{ value: string }>("SELECT value FROM settings WHERE name = $1", [name]))[0].value;
  }

  async addProcess(id: string, build: string, leaseUntil: number): Promise<void> {
    await this.db.query("INSERT INTO processes (id, build, lease_until, players) VALUES ($1, $2, $3, 0)", [
      id,
      build,
      leaseUntil,
    ]);
  }

  /** False if the process has been declared dead. A renewal that was given up on can land late, and must not shorten the lease. */
  renewLease(id: string, leaseUntil: number, players: number): Promise<boolean> {
    const sql = `UPDATE processes SET lease_until = ${later("lease_until", "$2")}, players = $3 WHERE id = $1`;
    return this.changes(sql, [id, leaseUntil, players]);
  }

  async removeProcess(id: string): Promise<void> {
    await this.db.query("DELETE FROM processes WHERE id = $1", [id]);
  }

  async removeExpiredProcesses(now: number): Promise<void> {
    await this.db.query("DELETE FROM processes WHERE lease_until < $1", [now]);
  }

  processes(): Promise<ProcessRow[]> {
    return this.db.query("SELECT id, players, build FROM processes ORDER BY id");
  }

  /** The rooms of living processes. */
  rooms(): Promise<{ key: string; process: string }[]> {
    return this.db.query("SELECT key, process FROM rooms JOIN processes ON processes.id = rooms.process");
  }

  /** Gives the room to a process unless a living one has it. Tells who has it now. */
  async claimRoom(key: string, process: string): Promise<string> {
    for (;;) {
      const [row] = await this.db.query<{ process: string; alive: string | null }>(
        "SELECT process, processes.id AS alive FROM rooms LEFT JOIN processes ON processes.id = process WHERE key = $1",
        [key],
      );
      if (row?.alive) return row.process;
      const won = row
        ? await this.changes("UPDATE rooms SET process = $2, opening = NULL WHERE key = $1 AND process = $3", [
            key,
            process,
            row.process,
          ])
        : await this.changes("INSERT INTO rooms (key, process) VALUES ($1, $2) ON CONFLICT DO NOTHING", [key, process]);
      if (won) return process;
    }
  }

  /** Numbers a start of a room, unless the process has lost it. Each of a process's numbers is higher than its last. */
  openRoom(key: string, process: string, opening: number): Promise<boolean> {
    const sql = "UPDATE rooms SET opening = $3 WHERE key = $1 AND process = $2 AND coalesce(opening, 0) < $3";
    return this.changes(sql, [key, process, opening]);
  }

  /** A query that was given up on can still land. By the number, it cannot release a room that has started again. */
  async releaseRoom(key: string, process: string, opening: number): Promise<void> {
    await this.db.query("DELETE FROM rooms WHERE key = $1 AND process = $2 AND opening = $3", [key, process, opening]);
  }

  /** Does nothing if the character exists. */
  async addCharacter(id: string, record: SavedCharacter): Promise<void> {
    const sql = "INSERT INTO characters (id, epoch, record, search_name) VALUES ($1, 0, $2, $3) ON CONFLICT DO NOTHING";
    await this.db.query(sql, [id, JSON.stringify(record), record.isPlayer ? record.name.toLowerCase() : null]);
  }

  /** The ids of players whose name starts with this, in any letter case. */
  async findPlayers(start: string, limit: number): Promise<string[]> {
    const sql =
      "SELECT id FROM characters WHERE substr(search_name, 1, length($1)) = $1 ORDER BY search_name, id LIMIT $2";
    return (await this.db.query<{ id: string }>(sql, [start.toLowerCase(), limit])).map(({ id }) => id);
  }

  async access(id: string): Promise<{ revokedAt: number; isBanned: boolean }> {
    const [row] = await this.db.query<{ revoked_at: number; banned: number }>("SELECT * FROM access WHERE id = $1", [
      id,
    ]);
    return { revokedAt: row?.revoked_at ?? 0, isBanned: row?.banned === 1 };
  }

  async revokeTokens(id: string, now: number): Promise<void> {
    const sql = `INSERT INTO access (id, revoked_at) VALUES ($1, $2)
       ON CONFLICT (id) DO UPDATE SET revoked_at = ${later("access.revoked_at", "excluded.revoked_at")}`;
    await this.db.query(sql, [id, now]);
  }

  async setBanned(id: string, isBanned: boolean): Promise<void> {
    const sql = "INSERT INTO access (id, banned) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET banned = $2";
    await this.db.query(sql, [id, Number(isBanned)]);
  }

  /** By name. One who was banned before ever playing has only an id. */
  async banned(limit: number): Promise<{ id: string; name: string }[]> {
    const rows = await this.db.query<{ id: string; record: string | null }>(
      `SELECT access.id AS id, record FROM access LEFT JOIN characters ON characters.id = access.id
       WHERE banned = 1 ORDER BY search_name, access.id LIMIT $1`,
      [limit],
    );
    return rows.map(({ id, record }) => ({ id, name: record === null ? id : JSON.parse(record).name }));
  }

  async character(id: string): Promise<CharacterRow | undefined> {
    const [row] = await this.db.query<{ epoch: number; process: string | null; room: string | null; record: string }>(
      `SELECT epoch, processes.id AS process, room, record
       FROM characters LEFT JOIN processes ON processes.id = characters.process WHERE characters.id = $1`,
      [id],
    );
    if (!row) return undefined;
    const { epoch, process, room } = row;
    const owner = process === null || room === null ? undefined : { process, room };
    return { epoch, owner, ...(!owner && room !== null && { isOrphaned: true }), record: JSON.parse(row.record) };
  }

  /** Starts the epoch after `epoch`. Of all who try to, exactly one gets true. */
  takeCharacter({ id, epoch, owner, record }: CharacterSave & { readonly owner: Owner }): Promise<boolean> {
    return this.changes(
      `UPDATE characters SET epoch = epoch + 1, process = $3, room = $4, record = $5, save_number = 0
       WHERE id = $1 AND epoch = $2`,
      [id, epoch, owner.process, owner.room, JSON.stringify(record)],
    );
  }

  /** Whether a taking whose answer was lost has taken effect. */
  async hasTaken({ id, epoch, owner }: CharacterSave & { readonly owner: Owner }): Promise<boolean> {
    const row = await this.character(id);
    return row?.epoch === epoch + 1 && isSameOwner(row.owner, owner);
  }

  /**
   * One statement for the lot. Gives the ids of those saved; the others' epochs are over. Saves are numbered, since one
   * that was given up on can land after a later one of the same epoch.
   */
  async saveCharacters(saves: readonly CharacterSave[]): Promise<Set<string>> {
    const number = ++this.lastSave;
    const rows = saves.map(({ id, epoch, owner, record }) => [
      id,
      epoch,
      owner?.process ?? null,
      owner?.room ?? null,
      JSON.stringify(record),
      number,
    ]);
    const saved = await this.db.query<{ id: string }>(
      `INSERT INTO characters (id, epoch, process, room, record, save_number) VALUES ${placeholders(rows)}
       ON CONFLICT (id) DO UPDATE SET record = excluded.record, process = excluded.process, room = excluded.room,
         save_number = excluded.save_number, epoch = characters.epoch + CASE WHEN excluded.process IS NULL THEN 1 ELSE 0 END
       WHERE characters.epoch = excluded.epoch AND characters.save_number <= excluded.save_number RETURNING id`,
      rows.flat(),
    );
    return new Set(saved.map(({ id }) => id));
  }

  /** Saves all and starts their next epochs; or, if any one's epoch is over, saves none and gives false. */
  async saveTogether(saves: readonly Omit<CharacterSave, "owner">[]): Promise<boolean> {
    const cases = (when: (first: number) => string): string => saves.map((_, index) => when(3 * index + 1)).join(" ");
    // A row whose epoch has moved on would get a null one, which fails the whole statement.
    const sql = `UPDATE characters SET
      epoch = CASE ${cases((first) => `WHEN id = $${first} AND epoch = $${first + 1} THEN epoch + 1`)} END,
      record = CASE id ${cases((first) => `WHEN $${first} THEN $${first + 2}`)} END
      WHERE id IN (${saves.map((_, index) => `$${3 * index + 1}`).join(", ")})`;
    return this.db
      .query(
        sql,
        saves.flatMap(({ id, epoch, record }) => [id, epoch, JSON.stringify(record)]),
      )
      .then(
        () => true,
        (error: Error) => (/not[ -]null constraint/i.test(error.message) ? false : Promise.reject(error)),
      );
  }

  async saveEdits(edits: readonly SavedEdit[], now: number): Promise<void> {
    const rows = edits.map(({ map, key, edit, time }) => [map, key, JSON.stringify(edit), time, now]);
    await this.db.query(
      `INSERT INTO edits (map, key, edit, time, saved_at) VALUES ${placeholders(rows)}
       ON CONFLICT (map, key) DO UPDATE SET edit = excluded.edit, time = excluded.time, saved_at = excluded.saved_at
       WHERE (edits.time, edits.edit) <= (excluded.time, excluded.edit)`,
      rows.flat(),
    );
  }

  /** Oldest first. */
  async editsSavedSince(time: number): Promise<SavedEdit[]> {
    const sql = "SELECT map, key, edit, time FROM edits WHERE saved_at >= $1 ORDER BY time";
    const rows = await this.db.query<Omit<SavedEdit, "edit"> & { edit: string }>(sql, [time]);
    return rows.map((row) => ({ ...row, edit: JSON.parse(row.edit) }));
  }

  private async changes(sql: string, values: readonly Value[]): Promise<boolean> {
    return (await this.db.query(`${sql} RETURNING 1`, values)).length > 0;
  }
}

/** SQLite calls this `max`, and PostgreSQL `greatest`. */
const later = (a: string, b: string): string => `CASE WHEN ${a} > ${b} THEN ${a} ELSE ${b} END`;

export const placeholders = (rows: readonly (readonly Value[])[]): string =>
  rows.map((row, index) => `(${row.map((_, column) => `$${index * row.length + column + 1}`).join(", ")})`).join(", ");
