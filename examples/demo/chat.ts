import type { ActionDefinition } from "footfall";
import { z } from "zod";
import type { Private, Synced } from "./fields.ts";

const EARSHOT_M = 24;

export const say: ActionDefinition<Synced, Private, string> = {
  input: z.string().trim().min(1).max(200),
  cooldownMs: 500,
  run({ target: speaker, input: text }) {
    const listeners = [speaker, ...speaker.near(EARSHOT_M, { players: true })];
    for (const listener of listeners) listener.send("said", { id: speaker.id, name: speaker.name, text });
  },
};
