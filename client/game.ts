import type { Player, Point } from "footfall/client";
import Phaser from "phaser";
import { Controls } from "./input/controls.ts";
import { onSpeech } from "./rules.ts";
import { Bubbles } from "./ui/bubbles.ts";
import { DebugPanel } from "./ui/debug-panel.ts";
import { byId } from "./ui/dom.ts";
import { showProblem, showProgress } from "./ui/gate.ts";
import { Hud } from "./ui/hud.ts";
import { Labels } from "./ui/labels.ts";
import { Minimap } from "./ui/minimap.ts";
import { Wounds } from "./ui/wounds.ts";
import type { ScreenPoint } from "./view/camera.ts";
import { SHEETS } from "./view/sheets.ts";
import { Stage } from "./view/stage.ts";
import type { WorldView } from "./view/world-view.ts";

declare global {
  interface Window {
    /** For tests and the console. */
    footfall?: { readonly me: Player; toScreen(point: Point): ScreenPoint };
  }
}

/** Starts drawing and taking input. Resolves once the first view of the map is whole. */
export async function play(me: Player): Promise<void> {
  const scene = await startPhaser();
  const stage = new Stage(scene, me);
  const hud = new Hud(me);
  const labels = new Labels(me.self, stage.camera);
  const bubbles = new Bubbles(stage.camera);
  const wounds = new Wounds(stage.camera);
  const debug = new DebugPanel(me);
  const controls = new Controls(me, stage, hud);
  const minimap = new Minimap(me, (point) => controls.travel(point));
  let frameMs = 0;
  const shown = Promise.withResolvers<void>();
  const curtain = byId("curtain").classList;

  const showMap = (): void => {
    curtain.add("drawn");
    controls.orders.forget();
    stage.showMap().catch((error: Error) => showProblem(error.message));
  };
  me.on("room", ({ mapChanged }) => mapChanged && showMap());
  showMap();
  onSpeech(me, (speech) => {
    controls.chat.add(speech);
    bubbles.add(speech);
  });

  const draw = (world: WorldView): void => {
    const frame = world.draw();
    const { marks, crowd, map } = world;
    const { hovered, orders } = controls;
    if (orders.marker) marks.drawMarker(orders.marker, frame);
    if (orders.fight) marks.drawFoe(orders.fight.target.pose());
    if (hovered) marks.drawHighlight(hovered.box);
    if (debug.isOpen) {
      if (frame.pose.floor >= 0) marks.drawBorders(frame);
      marks.drawGhost(debug.update(frame.timeMs, frameMs).serverPose);
    }
    // In a fight, one's own name would hide a foe to the north.
    labels.update(
      orders.fight ? crowd.seen.filter(({ character }) => character !== me.self) : crowd.seen,
      hovered,
      frame,
    );
    bubbles.update(crowd.seen, frame.timeMs);
    wounds.update(crowd.seen, frame.timeMs);
    minimap.update(world, frame);
    hud.update(world.sight.level, controls.atHand);
    if (!window.footfall) showProgress("Painting the world…", 0.8 + 0.2 * map.paintedShare);
    if (map.paintedShare < 1) return;
    curtain.toggle("drawn", false);
    shown.resolve();
  };
  scene.events.on(Phaser.Scenes.Events.UPDATE, () => {
    // The stamps show in a browser's profile, which is where the benchmark reads them.
    console.timeStamp("frame start");
    const startMs = performance.now();
    controls.update(startMs);
    if (stage.world) draw(stage.world);
    frameMs = performance.now() - startMs;
    console.timeStamp("frame end");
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
          // Phaser tests for blend modes in the background, and a game that starts first goes without them.
          if (this.renderer instanceof Phaser.Renderer.Canvas.CanvasRenderer) {
            this.renderer.blendModes[Phaser.BlendModes.MULTIPLY] = "multiply";
          }
          resolve(this);
        },
      },
    });
  });
}
