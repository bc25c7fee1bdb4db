import { setTimeout as sleep } from "node:timers/promises";

/** Calls `draw` at a frame rate for a while, with the time elapsed. As on a screen, a missed frame is skipped. */
export async function runFrames(fps: number, ms: number, draw: (elapsedMs: number) => unknown): Promise<void> {
  const frameMs = 1000 / fps;
  const start = performance.now();
  const elapsed = (): number => performance.now() - start;
  for (let frame = 0; frame * frameMs < ms; frame = Math.max(frame + 1, Math.ceil(elapsed() / frameMs + 0.5))) {
    await sleep(Math.max(0, frame * frameMs - elapsed()));
    await draw(elapsed());
  }
}
