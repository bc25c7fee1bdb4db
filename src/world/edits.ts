import type { Rect } from "./geometry.ts";

/** One change to a live world. Each sets a state, so applying it twice does no harm. */
export type Edit =
  | { readonly kind: "solid"; readonly surface: number; readonly area: Rect; readonly solid: boolean }
  | { readonly kind: "height"; readonly surface: number; readonly area: Rect; readonly height: number }
  | { readonly kind: "door"; readonly id: string; readonly open: boolean; readonly locked: boolean };

/** Equal for two edits when the later one leaves no trace of the earlier. */
export function keyOf(
  edit: { kind: "door"; id: string } | { kind: "solid" | "height"; surface: number | string; area: Rect },
): string {
  if (edit.kind === "door") return `door ${edit.id}`;
  const { x, z, width, depth } = edit.area;
  return `${edit.kind} ${edit.surface} ${x},${z} ${width}x${depth}`;
}

/** Whether a body might go where it could not before. */
export const mayOpen = (edit: Edit): boolean =>
  edit.kind === "height" || (edit.kind === "door" ? edit.open : !edit.solid);
