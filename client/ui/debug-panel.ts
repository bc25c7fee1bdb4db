import type { Diagnostics, Player } from "footfall/client";
import { byId, setText } from "./dom.ts";

/** Figures that change every frame cannot be read. */
const REFRESH_MS = 250;

/** The link's figures, and switches to feel what latency and prediction do. */
export class DebugPanel {
  private readonly me: Player;
  private refreshedMs = Number.NEGATIVE_INFINITY;

  constructor(me: Player) {
    this.me = me;
    const prediction = byId<HTMLInputElement>("prediction");
    prediction.checked = me.prediction;
    prediction.addEventListener("change", () => {
      me.prediction = prediction.checked;
    });
    const latency = byId<HTMLInputElement>("latency");
    latency.valueAsNumber = me.addedRoundTripMs;
    latency.addEventListener("input", () => {
      me.addedRoundTripMs = latency.valueAsNumber;
      setText(byId("added-latency"), `${latency.value} ms`);
    });
  }

  get isOpen(): boolean {
    return !byId("debug").hidden;
  }

  update(timeMs: number, frameMs: number): Diagnostics {
    const figures = this.me.diagnostics();
    if (timeMs - this.refreshedMs < REFRESH_MS) return figures;
    this.refreshedMs = timeMs;
    const { x, y, z } = figures.serverPose;
    setText(byId("room"), this.me.room.key);
    setText(byId("round-trip"), `${Math.round(figures.roundTripMs)} ms`);
    setText(byId("frame-time"), `${frameMs.toFixed(1)} ms`);
    setText(byId("traffic"), `${Math.round(figures.bytesPerSecond)} B/s`);
    setText(byId("correction"), `${figures.correctionM.toFixed(2)} m`);
    setText(byId("server-pose"), [x, y, z].map((metres) => metres.toFixed(1)).join(", "));
    return figures;
  }
}
