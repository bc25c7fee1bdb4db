import type { Run } from "./run.ts";

const ROW = 22;
const LABELS = 200;
const BARS = 190;
const PANEL = BARS + 70;

const PANELS: readonly (readonly [title: string, figure: (run: Run) => number])[] = [
  ["Server µs per player-second", (run) => run.microsecondsPerPlayerSecond],
  ["KB/s per client", (run) => run.kilobytesPerSecond],
  ["Answer at p95, ms", (run) => run.answerMs.p95],
];

/** An SVG with a row for each run, and a panel of bars for each figure. */
export function chartOf(runs: readonly Run[]): string {
  const top = (row: number): number => 36 + row * ROW;
  const labels = runs.map(({ name }, row) => `<text x="12" y="${top(row) + 12}">${name}</text>`);
  const panels = PANELS.flatMap(([title, figure], column) => {
    const left = LABELS + column * PANEL;
    const most = Math.max(...runs.map(figure));
    const bars = runs.map((run, row) => {
      const width = Math.max(1, Math.round((BARS * figure(run)) / most));
      const colour = run.name.includes("stock") ? "#9aa3ad" : "#2a7f62";
      return (
        `<rect x="${left}" y="${top(row)}" width="${width}" height="${ROW - 6}" fill="${colour}"/>` +
        `<text x="${left + width + 6}" y="${top(row) + 12}">${Number(figure(run).toPrecision(3))}</text>`
      );
    });
    return [`<text x="${left}" y="22" font-weight="bold">${title}</text>`, ...bars];
  });
  const size = `width="${LABELS + PANELS.length * PANEL}" height="${top(runs.length) + 8}"`;
  const parts = [`<rect ${size} fill="#fff"/>`, ...labels, ...panels];
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12">\n${parts.join("\n")}\n</svg>\n`;
}
