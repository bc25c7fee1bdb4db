/** CSS pixels, from the middle of its bottom edge. */
export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

const collide = (a: Box, b: Box): boolean =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 && a.y > b.y - b.height && b.y > a.y - a.height;

/** Keeps each box that covers no earlier one that was kept. */
export function thinOut<Item extends Box>(boxes: readonly Item[], most: number): Item[] {
  const kept: Item[] = [];
  for (const box of boxes) if (kept.length < most && !kept.some((other) => collide(box, other))) kept.push(box);
  return kept;
}

/** Lifts each box until it covers no earlier one. */
export function stack<Item extends Box>(boxes: readonly Item[]): Item[] {
  const placed: Item[] = [];
  for (let box of boxes) {
    for (const other of placed.toSorted((a, b) => b.y - a.y)) {
      if (collide(box, other)) box = { ...box, y: other.y - other.height };
    }
    placed.push(box);
  }
  return placed;
}

export function place({ style }: HTMLElement, { x, y }: Pick<Box, "x" | "y">): void {
  style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)`;
}
