/** A map that cannot be served. The message names the file, the layer if there is one, and the cause. */
export class MapError extends Error {
  override readonly name = "MapError";
  readonly file: string;
  readonly layer: string | undefined;

  constructor({ file, layer }: Source, cause: string) {
    super(`${briefly(file)}${layer === undefined ? "" : `, layer ${quote(layer)}`}: ${cause}`);
    this.file = file;
    this.layer = layer;
  }
}

/** The part of a map that is being read. */
export interface Source {
  readonly file: string;
  readonly layer?: string;
}

const QUOTED_LENGTH = 120;

/** The ends of a library's message, on one line. It can repeat any amount of the map, escape codes included. */
export function briefly(text: string): string {
  const ends = text.length > 2 * QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…${text.slice(-QUOTED_LENGTH)}` : text;
  return ends.replace(/[\p{C}\p{Zl}\p{Zp}]+/gu, " ");
}

/** Makes text from a map safe and short enough for a one-line message. */
export const quote = (text: unknown): string => {
  const whole = typeof text === "object" ? typeof text : String(text);
  return JSON.stringify(whole.length > QUOTED_LENGTH ? `${whole.slice(0, QUOTED_LENGTH)}…` : whole);
};
