import {
  BLUE,
  BROWN,
  type Colour,
  CREAM,
  GOLD,
  GREEN,
  INK,
  PINK,
  PURPLE,
  type Ramp,
  RED,
  SKIN,
  STONE,
} from "./palette.ts";
import { Picture, sheetOf } from "./picture.ts";
import { wolfRow } from "./wolf.ts";

interface Outfit {
  /** Each a shadow and a light. */
  readonly tunic: Ramp;
  readonly hair: Ramp;
  readonly skin: Ramp;
  readonly trousers: Colour;
  readonly style: "short" | "long" | "hat" | "band" | "straw" | "scarf" | "beard" | "skull";
  readonly apron?: Colour;
}

const FAIR = [BROWN[4], SKIN];
const OUTFITS: readonly Outfit[] = [
  { tunic: BLUE.slice(1), hair: BROWN.slice(1), skin: FAIR, trousers: BROWN[2], style: "short" },
  { tunic: RED.slice(1), hair: GOLD.slice(1), skin: FAIR, trousers: STONE[1], style: "long" },
  { tunic: GREEN.slice(1), hair: RED.slice(2), skin: FAIR, trousers: BROWN[2], style: "hat" },
  { tunic: GOLD.slice(1), hair: STONE, skin: BROWN.slice(2), trousers: BLUE[1], style: "band" },
  { tunic: PURPLE.slice(1), hair: STONE.slice(4), skin: FAIR, trousers: STONE[1], style: "hat" },
  { tunic: PINK.slice(1), hair: BROWN, skin: BROWN.slice(3), trousers: STONE[5], style: "long" },
];
const VILLAGERS: readonly Outfit[] = [
  { tunic: BROWN.slice(2), hair: BROWN.slice(1), skin: FAIR, trousers: BLUE[0], style: "straw", apron: BLUE[1] },
  { tunic: GREEN, hair: BROWN.slice(1), skin: BROWN.slice(3), trousers: BROWN[1], style: "scarf", apron: CREAM },
  { tunic: STONE.slice(1), hair: STONE.slice(4), skin: FAIR, trousers: BROWN[1], style: "beard", apron: BROWN[3] },
];
const BONE = [STONE[4], CREAM];
const SKELETON: Outfit = { tunic: BONE, hair: BONE, skin: BONE, trousers: STONE[5], style: "skull" };

/** In pixels. */
interface Pose {
  /** How far the body sinks. */
  readonly dip?: number;
  /** How far the near foot is ahead, and the far one behind. */
  readonly stride?: number;
  /** Which foot is off the ground as they pass: 1 the near, -1 the far. */
  readonly passing?: number;
  readonly lean?: number;
  /** The sword's angle from straight ahead, in radians. */
  readonly swing?: number;
  readonly seat?: "chair" | "saddle" | "thwart";
  /** Both hands are raised, with this many sparks about them. */
  readonly sparks?: number;
  readonly asleep?: boolean;
}

const IDLE: Pose[] = [{}, { dip: 1 }];
const WALK: Pose[] = [{ stride: 2, dip: 1 }, { passing: -1 }, { stride: -2, dip: 1 }, { passing: 1 }];
const RUN: Pose[] = WALK.map(({ stride = 0, passing }) => ({
  stride: stride * 2,
  passing,
  dip: stride ? 1 : -1,
  lean: 1,
}));
const ATTACK: Pose[] = [
  { swing: -2, lean: -1 },
  { swing: -0.3, lean: 1, stride: 2, dip: 1 },
  { swing: 0.8, lean: 1, stride: 2, dip: 1 },
];
const ROW: Pose[] = [1, -1].map((lean) => ({ seat: "thwart", dip: lean > 0 ? 4 : 3, lean }));
const CAST: Pose[] = [{ sparks: 3 }, { sparks: 6, dip: -1 }];

type View = "side" | "front" | "back";
const frame = (): Picture => new Picture(24, 32);

function head({ hair, skin, tunic, style }: Outfit, view: View, asleep = false): Picture {
  const picture = frame().oval(12, 10.5, 5.2, 5.4, (x, y) => (y < 6 ? 0 : hair[y > 11 || x > 15 ? 0 : 1]));
  if (style === "long") picture.box(7, 11, view === "side" ? 4 : 10, view === "front" ? 5 : 7, hair[0]);
  const eye = (x: number): Picture => (asleep ? picture.box(x - 1, 13, 2, 1, INK) : picture.box(x, 12, 1, 2, INK));
  if (view === "front") {
    picture.box(8, 11, 8, 4, skin[1]).box(9, 15, 6, 1, skin[0]).box(11, 10, 4, 1, skin[1]);
    for (const x of [10, asleep ? 14 : 13]) eye(x);
  } else if (view === "side") {
    picture.box(12, 11, 5, 4, skin[1]).box(11, 15, 5, 1, skin[0]).box(14, 10, 2, 1, skin[1]).dot(11, 13, skin[0]);
    eye(15);
  }
  if (style === "straw" && !asleep) picture.box(8, 5, 8, 4, GOLD[3]).box(8, 8, 8, 1, RED[2]).box(4, 9, 16, 2, GOLD[2]);
  if (style === "scarf") picture.box(6, 6, 12, 4, (x, y) => picture.at(x, y) && RED[(x + y * 2) % 5 ? 2 : 3]);
  if (style === "beard" && view !== "back")
    picture.box(view === "side" ? 12 : 9, 14, view === "side" ? 5 : 6, 4, hair[1]);
  if (style === "skull" && view !== "back") {
    for (const x of view === "side" ? [14] : [9, 13])
      picture.box(x, 10, 2, 3, INK).dot(x + 1, 11, asleep ? INK : RED[2]);
    picture.box(view === "side" ? 12 : 9, 15, 6, 1, (x) => (x % 2 ? CREAM : STONE[1]));
  }
  if (style === "band") picture.box(7, 9, 10, 1, RED[2]);
  if (style === "hat" && !asleep) picture.box(8, 5, 8, 4, tunic[1]).box(8, 8, 8, 1, GOLD[2]).box(5, 9, 14, 1, tunic[0]);
  return picture;
}

/** The colour of the trunk, `down` pixels below the shoulders. */
function cloth({ tunic, style, apron }: Outfit, down: number, isShaded: boolean, isFront: boolean): Colour {
  if (style === "skull") return down % 2 ? STONE[0] : tunic[isShaded ? 0 : 1];
  if (apron && isFront && down > 1) return apron;
  return down === 5 ? BROWN[1] : tunic[isShaded ? 0 : 1];
}

function sideBody(outfit: Outfit, { dip = 0, stride = 0, passing, lean = 0, seat, swing, sparks }: Pose): Picture {
  const { tunic, skin, trousers } = outfit;
  const body = frame();
  const leg = (reach: number, isLifted: boolean, boot: Colour): void => {
    const [x, y] = isLifted ? [9, 24] : [11 + reach + Math.sign(reach), reach < -2 ? 24 : 26];
    body.line(11, 21 + dip, x, y - 1, trousers, 2).box(x, y, 3, 2, boot);
  };
  if (!seat) {
    leg(-stride, passing === -1, BROWN[0]);
    leg(stride, passing === 1, BROWN[1]);
  }
  body.box(9 + lean, 16 + dip, 6, 7, (x, y) => cloth(outfit, y - 16 - dip, x - lean < 11, x - lean > 12));
  if (seat && seat !== "thwart")
    body
      .box(10, 22 + dip, 6, 2, trousers)
      .box(14, 23 + dip, 2, 4 - dip, trousers)
      .box(14, 26, 3, 2, BROWN[1]);
  if (swing !== undefined) return body;
  if (sparks) return body.box(12, 17 + dip, 5, 2, tunic[0]).box(17, 15 + dip, 2, 3, skin[1]);
  const [handX, handY] = seat
    ? [14 + 2 * lean, 19 + dip]
    : [11 + lean - stride, (Math.abs(stride) > 2 ? 19 : 20) + dip];
  return body.line(11 + lean, 17 + dip, handX, handY, tunic[0], 2).box(handX, handY + 1, 2, 2, skin[1]);
}

function squareBody(outfit: Outfit, { dip = 0, stride = 0, seat, swing, sparks }: Pose, view: View): Picture {
  const { tunic, skin, trousers } = outfit;
  const body = frame();
  for (const side of seat === "thwart" ? [] : [-1, 1]) {
    const lift = Math.max(0, (stride * side * 3) >> 2) + (stride * side > 0 ? 1 : 0);
    const x = seat === "saddle" ? 11 + side * 5 : side < 0 ? 9 : 13;
    body.line(11 + side * 2, 21 + dip, x, 23, trousers, 2).box(x, 22, 2, 4 - lift, trousers);
    body.box(side < 0 ? x - 1 : x, 26 - lift, 3, 2, BROWN[1]);
  }
  body.box(8, 16 + dip, 8, 7, (x, y) => cloth(outfit, y - 16 - dip, x > 13, view === "front" && x > 8 && x < 15));
  if (sparks) {
    for (const x of [5, 17]) body.box(x, 14 + dip, 2, 4, tunic[0]).box(x, 12 + dip, 2, 2, skin[1]);
    return body;
  }
  if (view === "front" && OUTFITS.includes(outfit))
    body.box(11, 21 + dip, 2, 1, GOLD[3]).box(11, 16 + dip, 2, 1, CREAM);
  for (const side of swing === undefined ? [-1, 1] : [1]) {
    const [x, length] = [side < 0 ? 6 : 16, (seat ? 3 : 4) + Math.sign(stride * side) * (Math.abs(stride) > 2 ? 2 : 1)];
    body.box(x, 16 + dip, 2, length, tunic[0]).box(seat ? x - side : x, 16 + dip + length, 2, 2, skin[1]);
  }
  return body;
}

function swordArm({ tunic, skin }: Outfit, view: View, swing: number): Picture {
  const [x, y, angle] = {
    side: [11, 18, swing < -1 ? swing - 0.4 : swing + 0.2],
    front: [8, 18, Math.PI / 2 - swing * 1.2],
    back: [8, 15, -Math.PI / 2 + swing * (swing < -1 ? 0.6 : 1)],
  }[view];
  const stretch = view === "back" ? 1.25 : 1;
  const out = (reach: number): [number, number] => [
    x + Math.cos(angle) * reach * 0.85,
    y + Math.sin(angle) * reach * stretch,
  ];
  return frame()
    .line(...out(5), ...out(11), STONE[4], 2)
    .line(...out(5), ...out(11), CREAM)
    .line(x, y, ...out(2), tunic[0], 2)
    .line(...out(3), ...out(3), skin[1], 2)
    .line(...out(5), ...out(5), GOLD[2], 2);
}

function figure(outfit: Outfit, view: View, pose: Pose): Picture {
  const { dip = 0, lean = 0, swing, asleep } = pose;
  const sword = swing === undefined ? frame() : swordArm(outfit, view, swing);
  const picture = frame()
    .draw(sword)
    .draw(view === "side" ? sideBody(outfit, pose) : squareBody(outfit, pose, view))
    .draw(head(outfit, view, asleep), view === "side" ? lean : 0, dip);
  const isSwordHidden = view === "back" || lean < 0;
  if (!isSwordHidden) picture.draw(sword);
  picture.outline();
  for (let spark = 0; spark < (pose.sparks ?? 0); spark++) {
    const [x, y] = [spark % 2 ? 21 - (spark >> 1) : 2 + (spark >> 1), 22 - spark * 3 + dip * 4];
    picture
      .box(x - 1, y, 3, 1, GREEN[6])
      .box(x, y - 1, 1, 3, GREEN[6])
      .dot(x, y, CREAM);
  }
  return picture;
}

/** `quarters` counts clockwise from east. */
function row(outfit: Outfit, quarters: number): Picture[] {
  const view = (["side", "front", "side", "back"] as const)[quarters];
  const posed = (pose: Pose): Picture =>
    quarters === 2 ? figure(outfit, view, pose).mirrored() : figure(outfit, view, pose);
  const lying = figure(outfit, "front", { asleep: true })
    .crop(0, 5, 24, 24)
    .turned(quarters + 1);
  return [
    ...[...IDLE, ...WALK, ...RUN, ...ATTACK].map(posed),
    posed({ seat: "chair", dip: 2 }),
    frame().draw(lying, 0, 4),
    posed({ seat: "saddle" }),
    ...[...ROW, ...CAST].map(posed),
  ];
}

/**
 * 24 × 32 frames with the feet at (12, 28). Rows: six players, three villagers, a skeleton and a wolf, each facing
 * east, south, west and north. Columns: 0-1 idle, 2-5 walk, 6-9 run, 10-12 attack, 13 sit, 14 lie, 15 ride,
 * 16-17 row, 18-19 cast.
 */
export function peopleSheet(): Picture {
  const ways = [0, 1, 2, 3];
  const rows = [...OUTFITS, ...VILLAGERS, SKELETON].flatMap((outfit) => ways.map((quarters) => row(outfit, quarters)));
  return sheetOf([...rows, ...ways.map(wolfRow)].flat(), rows[0].length);
}

export const favicon = (): Picture => {
  const print = new Picture(10, 18).oval(5, 6, 4, 5.5, CREAM).oval(5, 15, 3, 2.6, CREAM);
  return new Picture(32)
    .oval(16, 16, 16, 16, GREEN[1])
    .oval(16, 16, 14, 14, GREEN[2])
    .draw(print, 6, 10)
    .draw(print, 16, 4);
};
