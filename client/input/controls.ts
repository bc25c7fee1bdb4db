import type { Player } from "footfall/client";
import { byId } from "../ui/dom.ts";
import type { Hud } from "../ui/hud.ts";
import type { ScreenPoint } from "../view/camera.ts";
import type { Stage } from "../view/stage.ts";
import { Gamepads } from "./gamepads.ts";
import { type Push, steerOf } from "./intent.ts";
import { Keyboard } from "./keyboard.ts";
import { Orders } from "./orders.ts";
import type { Target } from "./picking.ts";
import { Pointer } from "./pointer.ts";
import { ScreenControls } from "./screen-controls.ts";

/** Joins every input device to the player's orders. */
export class Controls {
  readonly orders: Orders;
  private readonly me: Player;
  private readonly stage: Stage;
  private readonly keyboard: Keyboard;
  private readonly gamepads: Gamepads;
  private readonly pointer: Pointer;
  private readonly screen = new ScreenControls();

  constructor(me: Player, stage: Stage, hud: Hud) {
    this.me = me;
    this.stage = stage;
    this.orders = new Orders(me, (words) => hud.say(words));
    const stand = (): void => void this.orders.stand();
    const zoom = (steps: number): void => stage.camera.zoomBy(steps);
    const shortcuts = {
      KeyE: stand,
      KeyH: () => hud.toggle("help"),
      Backquote: () => hud.toggle("debug"),
      Escape: () => hud.toggle("help", false),
      Equal: () => zoom(1),
      Minus: () => zoom(-1),
    };
    // A hidden tab draws no frames, so the stop cannot wait for the next one.
    this.keyboard = new Keyboard(shortcuts, () => this.orders.steer(undefined));
    this.gamepads = new Gamepads(stand);
    this.pointer = new Pointer(byId("map"), (point) => this.press(point), zoom);
    byId("stand").addEventListener("click", stand);
  }

  /** To be called once a frame. */
  steer(): void {
    this.orders.steer(steerOf(this.pushes(), this.me.self.mount !== undefined));
  }

  hovered(): Target | undefined {
    return this.pointer.hover && this.stage.world?.targetAt(this.pointer.hover);
  }

  private pushes(): Push[] {
    return [this.keyboard.push(), this.screen.push, ...this.gamepads.poll()];
  }

  private press(point: ScreenPoint): void {
    const sprint = this.pushes().some((push) => push.sprint);
    const target = this.stage.world?.targetAt(point);
    if (target?.thing) void this.orders.use(target.thing, sprint);
    else if (target) void this.orders.attack(target.character, sprint);
    else void this.orders.walk(this.stage.camera.toWorld(point), sprint);
  }
}
