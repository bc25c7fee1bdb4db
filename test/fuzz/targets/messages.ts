import assert from "node:assert/strict";
import { Protocol } from "@colyseus/core";
import { decode } from "@colyseus/schema";
import { unpack } from "msgpackr";
import { isWellFramed } from "../../../src/rooms/frame-guard.ts";
import { MESSAGE_SHAPES } from "../../../src/rooms/message-shapes.ts";
import { MAX_FRAME_BYTES } from "../../../src/server/gateway.ts";
import { damagedFrame, SAMPLE_TYPES } from "../frames.ts";

assert.deepEqual(SAMPLE_TYPES.toSorted(), Object.keys(MESSAGE_SHAPES).toSorted(), "every message needs a sample");

/** Reads a frame as a room does. What gets through must be small, plain data that can be sent on to another process. */
export function attempt(random) {
  const frame = damagedFrame(random);
  if (!isWellFramed(frame)) return "dropped by the guard";
  if (frame[0] !== Protocol.ROOM_DATA) return "bare";
  const cursor = { offset: 1 };
  const type = decode.string(frame, cursor);
  assert.ok(cursor.offset <= frame.length, "the type runs past the frame");
  if (!Object.hasOwn(MESSAGE_SHAPES, type)) return "of no known type";
  let body;
  try {
    body = unpack(frame.subarray(cursor.offset));
  } catch {
    return "not MessagePack";
  }
  const { success, data } = MESSAGE_SHAPES[type].safeParse(body);
  if (!success) return "of the wrong shape";
  assert.ok(JSON.stringify(data).length <= 16 * MAX_FRAME_BYTES);
  if (data.input !== undefined) assert.deepEqual(JSON.parse(JSON.stringify(data.input)), data.input);
  if (typeof data === "object") assert.equal(data.id >>> 0, data.id + 0);
  return "accepted";
}
