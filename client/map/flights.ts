import { centreOf, forEachCell, heightAt, type Stairs, type Surface } from "footfall/client";
import type Phaser from "phaser";
import { THING_FRAME } from "../view/sheets.ts";
import type { Brush } from "./canvas.ts";

/** A flight that rises less than this for each metre is drawn as a ramp. */
const MAX_RAMP_GRADE = 0.6;
const QUARTER_TURNS = { north: 0, east: 1, south: 2, west: 3 } as const;

function riseOf({ landings }: Stairs): number {
  const [low, high] = landings.map(({ level, area }) => heightAt(level, centreOf(area)));
  return high - low;
}

/** Paints a flight as seen from one of its levels: darker toward its foot, and more so from above. */
export function paintFlight(brush: Brush, stairs: Stairs, seenFrom: Surface, sheet: Phaser.Textures.Texture): void {
  const { run, up } = stairs;
  const [width, length] = QUARTER_TURNS[up] % 2 === 0 ? [run.width, run.depth] : [run.depth, run.width];
  const tread = stairs.landings[1].level.floor > 0 ? THING_FRAME.woodenTread : THING_FRAME.tread;
  const frame = sheet.get(riseOf(stairs) / length < MAX_RAMP_GRADE ? THING_FRAME.ramp : tread);
  const image = sheet.getSourceImage() as HTMLImageElement;
  const middle = centreOf(run);

  brush.save();
  brush.translate(middle.x, middle.z);
  brush.rotate((QUARTER_TURNS[up] * Math.PI) / 2);
  brush.translate(-width / 2, -length / 2);
  forEachCell({ x: 0, z: 0, width, depth: length }, (x, z) =>
    brush.drawImage(image, frame.cutX + 8, frame.cutY + 8, 16, 16, x, z, 1, 1),
  );
  const leadsDown = stairs.landings[0].level.floor < seenFrom.floor;
  const shade = brush.createLinearGradient(0, 0, 0, length);
  shade.addColorStop(0, "#0a0c1e00");
  shade.addColorStop(1, leadsDown ? "#0a0c1ed0" : "#0a0c1e60");
  brush.fillStyle = shade;
  brush.fillRect(0, 0, width, length);
  brush.fillStyle = "#20160ea0";
  for (const side of [0, width - 1 / 8]) brush.fillRect(side, 0, 1 / 8, length);
  brush.restore();
}
