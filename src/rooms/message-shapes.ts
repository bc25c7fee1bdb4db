import { z } from "zod";
import { type ClientMessages, MAX_ID_LENGTH, MAX_INPUT_BYTES } from "../protocol/messages.ts";
import { messageOf } from "../world/message-of.ts";

const id = z.uint32();
const name = z.string().max(MAX_ID_LENGTH);
const sprint = z.boolean().default(false);
const sign = z.literal([-1, 0, 1]).default(0);
/** NaN and infinities pass here: a bad value earns `rejected`, and only a bad shape the end of the connection. */
const anyNumber = z.custom<number>((value) => typeof value === "number");

/** Counted roughly, so with room to spare for any input of the size that is promised. */
const MAX_INPUT_WEIGHT = 4 * MAX_INPUT_BYTES;

/**
 * An input goes to game code, and to other processes as JSON. MessagePack can also hold what JSON cannot: big integers,
 * cycles, and references by which a few bytes stand for billions of values.
 */
const input = z.unknown().transform((value, context): unknown => {
  let weight = 0;
  const weigh = (key: string, part: unknown): unknown => {
    weight += 1 + key.length + (typeof part === "string" ? part.length : 0);
    if (weight > MAX_INPUT_WEIGHT) throw new RangeError("The input is too large.");
    return part;
  };
  try {
    return value === undefined ? undefined : JSON.parse(JSON.stringify(value, weigh));
  } catch (error) {
    context.addIssue(messageOf(error));
    return z.NEVER;
  }
});

export const MESSAGE_SHAPES: { [Type in keyof ClientMessages]: z.ZodType<ClientMessages[Type]> } = {
  move: z.object({ id, x: anyNumber, z: anyNumber, sprint }),
  travel: z.object({ id, place: name, sprint }),
  interact: z.object({ id, thing: name, sprint }),
  steer: z.object({ id, heading: anyNumber.optional(), forward: sign, turn: sign, sprint }),
  stop: z.object({ id }),
  stand: z.object({ id }),
  act: z.object({ id, action: name, target: name.optional(), input: input.optional() }),
  ping: z.number(),
};
