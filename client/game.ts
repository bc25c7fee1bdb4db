import type { Player, Point } from "footfall/client";
import Phaser from "phaser";
import { Controls } from "./input/controls.ts";
import { Art } from "./map/art.ts";
import { DebugPanel } from "./ui/debug-panel.ts";
import { byId } from "./ui/dom.ts";
import { Hud } from "./ui/hud.ts";
import { Labels } from "./ui/labels.ts";
import type { ScreenPoint } from "./view/camera.ts";
import { SHEETS } from "./view/sheets.ts";
import { WorldView } from "./view/world-view.ts";

const NO_MAP_COLOR = "#14121c";

declare global {
  interface Window {
    /** For tests and the console. `toScreen` gives CSS pixels from the window's top left corner. */
    footfall?: { readonly me: Player; toScreen(point: Point): ScreenPoint };
  }
}

/** Starts drawing and taking input. Resolves once the first view of the map is whole. */
export async function play(me: Player): Promise<void> {
  const art = await Art.load(me.map);
  const scene = await startPhaser(art.scenery.backgroundColor ?? NO_MAP_COLOR);
  const world = new WorldView(scene, me, art);
  const hud = new Hud(me);
  const labels = new Labels(me.self, world.camera);
  const debug = new DebugPanel(me);
  const controls = new Controls(me, world, hud);
  const shown = Promise.withResolvers<void>();

  scene.events.on(Phaser.Scenes.Events.UPDATE, () => {
    controls.steer();
    const frame = world.draw();
    const hovered = controls.hovered();
    if (controls.orders.marker) world.marks.drawMarker(controls.orders.marker, frame);
    if (hovered) world.marks.drawHighlight(hovered.box);
    if (debug.isOpen) world.marks.drawGhost(debug.update(frame.timeMs).serverPose);
    labels.update(world.crowd.seen, hovered);
    hud.update(world.sight.level);
    if (world.map.isComplete) shown.resolve();
  });
  await shown.promise;
  window.footfall = { me, toScreen: (point) => world.camera.toScreen(point) };
}

/** Without one, Canvas is several times faster than WebGL. Chromium does not always report the caveat. */
function hasGraphicsCard(): boolean {
  const gl = document.createElement("canvas").getContext("webgl", { failIfMajorPerformanceCaveat: true });
  if (!gl) return false;
  const name = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return !/swiftshader|llvmpipe|software/i.test(name);
}

function startPhaser(backgroundColor: string): Promise<Phaser.Scene> {
  return new Promise((resolve) => {
    new Phaser.Game({
      type: hasGraphicsCard() ? Phaser.AUTO : Phaser.CANVAS,
      parent: byId("map"),
      backgroundColor,
      banner: false,
      autoFocus: false,
      audio: { noAudio: true },
      input: { keyboard: false, mouse: false, touch: false, gamepad: false },
      render: { antialias: false, antialiasGL: false },
      scene: {
        preload(this: Phaser.Scene): void {
          for (const [name, grid] of Object.entries(SHEETS)) this.load.spritesheet(name, `${name}.png`, grid);
        },
        create(this: Phaser.Scene): void {
          resolve(this);
        },
      },
    });
  });
}
