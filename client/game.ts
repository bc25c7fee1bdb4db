import type { Player, Point } from "footfall/client";
import Phaser from "phaser";
import { Controls } from "./input/controls.ts";
import { DebugPanel } from "./ui/debug-panel.ts";
import { byId } from "./ui/dom.ts";
import { showProblem } from "./ui/gate.ts";
import { Hud } from "./ui/hud.ts";
import { Labels } from "./ui/labels.ts";
import type { ScreenPoint } from "./view/camera.ts";
import { SHEETS } from "./view/sheets.ts";
import { Stage } from "./view/stage.ts";

declare global {
  interface Window {
    /** For tests and the console. `toScreen` gives CSS pixels from the window's top left corner. */
    footfall?: { readonly me: Player; toScreen(point: Point): ScreenPoint };
  }
}

/** Starts drawing and taking input. Resolves once the first view of the map is whole. */
export async function play(me: Player): Promise<void> {
  const scene = await startPhaser();
  const stage = new Stage(scene, me);
  const hud = new Hud(me);
  const labels = new Labels(me.self, stage.camera);
  const debug = new DebugPanel(me);
  const controls = new Controls(me, stage, hud);
  const shown = Promise.withResolvers<void>();
  const curtain = byId("curtain").classList;

  const showMap = (): void => {
    curtain.add("drawn");
    controls.orders.marker = undefined;
    stage.showMap().catch((error: Error) => showProblem(error.message));
  };
  me.on("room", ({ mapChanged }) => mapChanged && showMap());
  showMap();

  scene.events.on(Phaser.Scenes.Events.UPDATE, () => {
    controls.steer();
    const { world } = stage;
    if (!world) return;
    const frame = world.draw();
    const hovered = controls.hovered();
    if (controls.orders.marker) world.marks.drawMarker(controls.orders.marker, frame);
    if (hovered) world.marks.drawHighlight(hovered.box);
    if (debug.isOpen) {
      if (frame.pose.floor >= 0) world.marks.drawBorders(frame);
      world.marks.drawGhost(debug.update(frame.timeMs).serverPose);
    }
    labels.update(world.crowd.seen, hovered);
    hud.update(world.sight.level);
    if (!world.map.isComplete) return;
    curtain.toggle("drawn", false);
    shown.resolve();
  });
  await shown.promise;
  window.footfall = { me, toScreen: (point) => stage.camera.toScreen(point) };
}

/** Without one, Canvas is several times faster than WebGL. Chromium does not always report the caveat. */
function hasGraphicsCard(): boolean {
  const gl = document.createElement("canvas").getContext("webgl", { failIfMajorPerformanceCaveat: true });
  if (!gl) return false;
  const name = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return !/swiftshader|llvmpipe|software/i.test(name);
}

function startPhaser(): Promise<Phaser.Scene> {
  return new Promise((resolve) => {
    new Phaser.Game({
      type: hasGraphicsCard() ? Phaser.AUTO : Phaser.CANVAS,
      parent: byId("map"),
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
