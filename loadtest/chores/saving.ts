import { join } from "node:path";
import { Batches } from "../../src/rooms/batches.ts";
import { systemClock } from "../../src/sdk/system-clock.ts";
import { migrate } from "../../src/storage/migrations.ts";
import { SqliteThread } from "../../src/storage/sqlite-thread.ts";
import { type CharacterSave, Store } from "../../src/storage/store.ts";
import { quantile } from "../routes/timing.ts";
import { type Costs, cpuMs } from "./measure.ts";

const ROUNDS = 9;

/** Every character saved once to SQLite on disk, in the batches that a server uses. */
export async function savingCosts(folder: string, characters: number): Promise<Costs> {
  const database = new SqliteThread(join(folder, "saves.sqlite"));
  await using cleanup = new AsyncDisposableStack();
  cleanup.defer(() => database.close());
  await migrate(database);
  const store = new Store(database);
  const write = async (batch: CharacterSave[]): Promise<void> => void (await store.saveCharacters(batch));
  const saves = new Batches(systemClock, write, (error) => {
    throw error;
  });
  const ids = Array.from({ length: characters }, () => crypto.randomUUID());
  const elapsed: number[] = [];
  const onThisThread = await cpuMs(ROUNDS, async () => {
    const start = performance.now();
    for (const id of ids) saves.add(id, saveOf(id));
    await saves.flushed();
    elapsed.push(performance.now() - start);
  });
  return { "save everyone": onThisThread, "save everyone, elapsed": quantile(elapsed, 0.5) };
}

const saveOf = (id: string): CharacterSave => ({
  id,
  epoch: 1,
  owner: { process: "benchmark", room: "world/0,0" },
  record: {
    name: "Traveller",
    map: "world",
    surface: "ground",
    x: Math.random() * 128,
    z: Math.random() * 128,
    heading: Math.random(),
    speedFactor: 1,
    isPlayer: true,
    isDead: false,
    fields: { version: 0, values: { health: 100 } },
    cooldowns: {},
    login: 1,
  },
});
