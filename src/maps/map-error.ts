/** A map that cannot be served. The message names the file, the layer if there is one, and the cause. */
export class MapError extends Error {
  override readonly name = "MapError";
  readonly file: string;
  readonly layer: string | undefined;

  constructor({ file, layer }: Source, cause: string) {
    super(`${file}${layer === undefined ? "" : `, layer ${quote(layer)}`}: ${cause}`);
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

/** Makes text from a map safe and short enough for a one-line message. */
export const quote = (text: unknown): string => {
  const whole = typeof text === "object" ? typeof text : String(text);
  return JSON.stringify(whole.length > QUOTED_LENGTH ? `${whole.slice(0, QUOTED_LENGTH)}…` : whole);
};
