import { between, distance, type Spot } from "footfall/client";

/** Evenly spaced spots along a path, counted from its end so that they lie still as the walker goes. */
export function dotsAlong(from: Spot, path: readonly Spot[], spacingM: number): Spot[] {
  const dots: Spot[] = [];
  let nextM = 0;
  for (let index = path.length - 1; index >= 0; index--) {
    const end = path[index];
    const start = path[index - 1] ?? from;
    const length = distance(start, end);
    for (; nextM < length; nextM += spacingM)
      dots.push({ ...between(end, start, nextM / length), surface: end.surface });
    nextM -= length;
  }
  return dots;
}
