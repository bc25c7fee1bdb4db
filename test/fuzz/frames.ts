import { Protocol } from "@colyseus/sdk";
import { Packr } from "msgpackr";
import { MAX_FRAME_BYTES } from "../../src/server/gateway.ts";
import { mutateBytes, mutateValue, pick } from "./mutate.ts";

const SAMPLES = {
  move: { id: 1, x: 9.5, z: 6.5, sprint: true },
  travel: { id: 2, place: "spawn", sprint: false },
  interact: { id: 3, thing: "gate", sprint: false },
  steer: { id: 4, heading: 1, forward: 1, turn: -1, sprint: true },
  stop: { id: 5 },
  stand: { id: 6 },
  act: { id: 7, action: "echo", target: "nobody", input: { words: ["a", "b"], count: 2 } },
  ping: 8,
};
export const SAMPLE_TYPES = Object.keys(SAMPLES);

const cycle = {};
cycle.self = cycle;
const doubled = (times) => (times === 0 ? [] : Array(2).fill(doubled(times - 1)));
/** What MessagePack can carry, and JSON cannot. */
const EXOTIC = [
  Number.NaN,
  Infinity,
  -Infinity,
  undefined,
  2n ** 70n,
  cycle,
  doubled(40),
  new Date(0),
  new Set([1]),
  /a/,
  new Error("x"),
  Buffer.alloc(9),
];

const PACKERS = [true, false].map((useRecords) => new Packr({ useRecords, structuredClone: true }));

/** A client's frame with damage to its values or to its bytes, of a size that the server would read. */
export function damagedFrame(random): Buffer {
  const type = pick(random, SAMPLE_TYPES);
  const packr = pick(random, PACKERS);
  const frameOf = (body) => Buffer.concat([Buffer.of(Protocol.ROOM_DATA), packr.pack(type), packr.pack(body)]);
  const frame = frameOf(random() < 0.7 ? mutateValue(random, SAMPLES[type], EXOTIC) : SAMPLES[type]);
  return (random() < 0.4 ? mutateBytes(random, frame) : frame).subarray(0, MAX_FRAME_BYTES);
}
