import { z } from "zod";
import { type ClientMessages, MAX_ID_LENGTH } from "../protocol/messages.ts";

const id = z.uint32();
const name = z.string().max(MAX_ID_LENGTH);
const sprint = z.boolean().default(false);
const sign = z.literal([-1, 0, 1]).default(0);
/** NaN and infinities pass here: a bad value earns `rejected`, and only a bad shape the end of the connection. */
const anyNumber = z.custom<number>((value) => typeof value === "number");

export const MESSAGE_SHAPES: { [Type in keyof ClientMessages]: z.ZodType<ClientMessages[Type]> } = {
  move: z.object({ id, x: anyNumber, z: anyNumber, sprint }),
  travel: z.object({ id, place: name, sprint }),
  interact: z.object({ id, thing: name, sprint }),
  steer: z.object({ id, heading: anyNumber.optional(), forward: sign, turn: sign, sprint }),
  stop: z.object({ id }),
  stand: z.object({ id }),
  act: z.object({ id, action: name, target: name.optional(), input: z.unknown().optional() }),
  ping: z.number(),
};
