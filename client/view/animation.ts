import type { Posture } from "footfall/client";
import { CLIPS, LOOKS, MOUNT_SHEET, mountLook, PEOPLE } from "./sheets.ts";

const STILL_BELOW_M_PER_S = 0.15;
const RUN_ABOVE_M_PER_S = 3.6;
/** The ground covered by one round of the animation. */
const STRIDE_M = { walk: 1.7, run: 2.2 } as const;
const ACTION_MS = 500;
const BREATH_MS = 1400;

/** What decides how a character looks. */
export interface Bearing {
  readonly posture: Posture;
  readonly mount: string | undefined;
  readonly action: { readonly name: string; readonly elapsedMs: number } | undefined;
  readonly heading: number;
  readonly speed: number;
  /** Metres covered so far, less those in reverse. It paces the legs. */
  readonly travelledM: number;
}

type ClipName = keyof typeof CLIPS;

const wrap = (value: number, count: number): number => ((value % count) + count) % count;

/** The nearest of `count` directions, from east clockwise. */
export const directionOf = (heading: number, count: number): number =>
  wrap(Math.round((heading / (2 * Math.PI)) * count), count);

/** Diagonals face sideways, so that a heading which wavers about one does not flicker. */
const facingOf = (heading: number): number =>
  directionOf(Math.atan2(Math.sin(heading) * 0.8, Math.cos(heading)), PEOPLE.directions);

export function clipOf({ posture, mount, action, speed }: Bearing): ClipName {
  if (posture === "dead" || posture === "lying") return "lie";
  if (action?.name === "attack") return "attack";
  if (action?.name === "heal" && !mount) return "cast";
  if (posture === "sitting") return "sit";
  if (mount) return mountLook(mount).clip;
  if (Math.abs(speed) < STILL_BELOW_M_PER_S) return "idle";
  return speed > RUN_ABOVE_M_PER_S ? "run" : "walk";
}

export function personFrame(bearing: Bearing, outfit: number, timeMs: number): number {
  const clip = clipOf(bearing);
  const { first, count } = CLIPS[clip];
  let rounds = timeMs / BREATH_MS;
  if (clip === "row") rounds = bearing.travelledM / mountLook("boat").strideM;
  if (clip === "attack" || clip === "cast") rounds = Math.min((bearing.action?.elapsedMs ?? 0) / ACTION_MS, 0.99);
  if (clip === "walk" || clip === "run") rounds = bearing.travelledM / STRIDE_M[clip];
  const row = outfit * PEOPLE.directions + facingOf(bearing.heading);
  return row * PEOPLE.columns + first + wrap(Math.floor(rounds * count), count);
}

export function mountFrame(mount: string, motion: Pick<Bearing, "heading" | "speed" | "travelledM">): number {
  const { index, strideM } = mountLook(mount);
  const { columns, directions } = MOUNT_SHEET;
  const row = index * directions + directionOf(motion.heading, directions);
  if (Math.abs(motion.speed) < STILL_BELOW_M_PER_S) return row * columns;
  return row * columns + 1 + wrap(Math.floor((motion.travelledM / strideM) * (columns - 1)), columns - 1);
}

/** The same for a name in every browser. */
export function outfitOf(name: string, kind: keyof typeof LOOKS = "player"): number {
  const hash = [...name].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 0x9e37_79b1), 0);
  return LOOKS[kind].first + ((hash >>> 16) % LOOKS[kind].count);
}
