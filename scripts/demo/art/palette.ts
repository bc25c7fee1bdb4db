/** 0xRRGGBBAA; 0 is clear. */
export type Colour = number;
/** Shades of one hue, darkest first. */
export type Ramp = readonly Colour[];

const opaque = (rgb: number): Colour => rgb * 256 + 255;
export const translucent = (colour: Colour, opacity: number): Colour => colour - 255 + Math.round(opacity * 255);
const ramp = (...shades: number[]): Ramp => shades.map(opaque);

export const INK = opaque(0x2b1d2e);
export const CREAM = opaque(0xfbf1d8);
export const SHADOW = translucent(INK, 0.28);
export const GREEN = ramp(0x1f4236, 0x2f5f3b, 0x467f3f, 0x629a46, 0x72a84b, 0x8fbf58, 0xbcd972);
export const BROWN = ramp(0x3d2629, 0x5e3a2e, 0x875434, 0xad7643, 0xc99a5b, 0xdab470, 0xedd59c);
export const STONE = ramp(0x3a3144, 0x584d5c, 0x7e7172, 0xa1938b, 0xbdb0a0, 0xddd1b8);
export const BLUE = ramp(0x27426e, 0x33699c, 0x3f86b4, 0x68b2cc, 0xc9ecec);
export const RED = ramp(0x642833, 0x953a37, 0xc2553d, 0xe07f4f);
export const GOLD = ramp(0x9a622c, 0xc98f33, 0xe8b43f, 0xfadc6e);
export const PURPLE = ramp(0x3f2d5e, 0x62448a, 0x8a66b0, 0xb792d2);
export const PINK = ramp(0x8f4266, 0xc76483, 0xea92a2, 0xf9c6c4);
export const SKIN = opaque(0xf4c598);
