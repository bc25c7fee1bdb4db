import type { Random } from "../../src/world/random.ts";

// Damage that is likely to get past the first check, and to matter to a later one.

export const below = (random: Random, count: number) => Math.floor(random() * count);
export const pick = <Item>(random: Random, items: readonly Item[]) => items[below(random, items.length)];

const nested = (depth: number) => Array.from({ length: depth }).reduce((inner) => [inner], []);

export const AWKWARD_NUMBERS = [
  ...[0, -0, 1, -1, 2, 0.5, -0.5, 1e-9, 5e-324, 16, 17, 63, 100, 255, 1000, 4097, 65_536],
  ...[2 ** 28, 2 ** 31, -(2 ** 31), 2 ** 32 - 1, 2 ** 32, 2 ** 53, -(2 ** 53), 1e18, 1e300, -1e300, Number.MAX_VALUE],
];
export const AWKWARD_WORDS = ["", " ", "__proto__", "constructor", "NaN", "Infinity", "true", "\0", "\ud800", "é/.."];
const AWKWARD_SHAPES = [null, true, false, [], {}, [[]], [null], { toString: 1 }, nested(200), "x".repeat(300)];

/** Changes, cuts, repeats or adds a few bytes. */
export function mutateBytes(random: Random, original: Uint8Array): Buffer {
  let bytes = Buffer.from(original);
  for (let edits = 1 + below(random, 3); edits > 0; edits--) {
    const start = below(random, bytes.length + 1);
    const end = start + below(random, 9);
    const noise = (length: number) => Buffer.from(Array.from({ length }, () => below(random, 256)));
    const borrowed = below(random, bytes.length);
    const [middle, rest] = pick(random, [
      () => [noise(1), start + 1],
      () => [noise(end - start), start],
      () => [Buffer.of(bytes[start] ^ (1 << below(random, 8))), start + 1],
      () => [bytes.subarray(borrowed, borrowed + end - start), end],
      () => [Buffer.concat(Array(below(random, 200)).fill(bytes.subarray(start, end))), end],
      () => [noise(0), end],
      () => [noise(0), bytes.length],
    ])();
    bytes = Buffer.concat([bytes.subarray(0, start), middle, bytes.subarray(rest)]);
  }
  return bytes;
}

/** Gives a copy in which a few values are replaced, dropped or repeated. `extras` are further replacements. */
export function mutateValue(random: Random, original: unknown, extras: readonly unknown[] = []): unknown {
  const root = { value: structuredClone(original) };
  const slots = slotsOf(root);
  for (let edits = 1 + below(random, 4); edits > 0; edits--) {
    const [owner, key] = pick(random, slots);
    const old = owner[key];
    const [otherOwner, otherKey] = pick(random, slots);
    const roll = random();
    if (roll < 0.1) delete owner[key];
    else if (roll < 0.2 && Array.isArray(owner))
      owner.push(...Array(pick(random, [1, 3, 20])).fill(structuredClone(old)));
    else if (roll < 0.3) owner[key] = structuredClone(otherOwner[otherKey]);
    else if (roll < 0.4) owner[key] = pick(random, [...AWKWARD_SHAPES, ...extras]);
    else if (typeof old !== "number")
      owner[key] = pick(random, [...AWKWARD_WORDS, ...AWKWARD_NUMBERS.slice(0, 4), ...extras]);
    else if (roll < 0.6) owner[key] = old + pick(random, [-32, -16, -1, 1, 8, 16, 32]);
    else owner[key] = roll < 0.65 ? String(old) : pick(random, AWKWARD_NUMBERS);
  }
  return root.value;
}

/** Long lists of numbers are tiles, and would get nearly all of the edits. */
function slotsOf(owner) {
  const keys = Object.keys(owner).slice(0, typeof owner[0] === "number" ? 2 : undefined);
  return keys.flatMap((key) => [[owner, key], ...(owner[key] instanceof Object ? slotsOf(owner[key]) : [])]);
}

/** Replaces a few of the values in quotes, and drops or repeats a few lines. */
export function mutateMarkup(random: Random, text: string, extras: readonly unknown[] = []): string {
  const rate = 3 / text.split('="').length;
  const valueFor = (old: string) =>
    pick(random, Number.isNaN(Number(old)) ? [...AWKWARD_WORDS, ...extras] : AWKWARD_NUMBERS);
  return text
    .replace(/="([^"]*)"/g, (whole, old) => (random() < rate ? `="${valueFor(old)}"` : whole))
    .replace(/^.*\n/gm, (line) => (random() < rate ? line.repeat(pick(random, [0, 2, 20])) : line));
}
