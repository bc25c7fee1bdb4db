import type { Player, Point } from "footfall/client";
import { can } from "../rules.ts";
import { Chat } from "../ui/chat.ts";
import { byId } from "../ui/dom.ts";
import type { Hud } from "../ui/hud.ts";
import type { ScreenPoint } from "../view/camera.ts";
import type { Stage } from "../view/stage.ts";
import { Gamepads } from "./gamepads.ts";
import { type Push, steerOf } from "./intent.ts";
import { Keyboard } from "./keyboard.ts";
import { Orders } from "./orders.ts";
import { type AtHand, atHand, pick, type Target } from "./picking.ts";
import { Pointer } from "./pointer.ts";
import { ScreenControls } from "./screen-controls.ts";

/** A held pointer asks for a new goal this often. The server starts a search at most every 100 ms. */
const HOLD_REPEAT_MS = 150;

/** Joins every input device to the player's orders. */
export class Controls {
  readonly orders: Orders;
  readonly chat: Chat;
  /** What is under the mouse. */
  hovered: Target | undefined;
  /** What the Use and Attack keys would act on. */
  atHand: AtHand = {};
  private readonly me: Player;
  private readonly stage: Stage;
  private readonly keyboard: Keyboard;
  private readonly gamepads: Gamepads;
  private readonly pointer: Pointer;
  private readonly screen = new ScreenControls();
  private sprint = false;
  /** When a held pointer next asks for a goal. Never, if the press was on a target. */
  private repeatAtMs = Number.POSITIVE_INFINITY;

  constructor(me: Player, stage: Stage, hud: Hud) {
    this.me = me;
    this.stage = stage;
    const orders = new Orders(me, (words) => hud.say(words));
    this.orders = orders;
    this.chat = new Chat((text) => orders.speak(text));
    const zoom = (steps: number): void => stage.camera.zoomBy(steps);
    const commands = {
      use: () => void (this.atHand.thing ? orders.use(this.atHand.thing, this.sprint) : orders.stand()),
      attack: () => void (this.atHand.foe && orders.attack(this.atHand.foe)),
      heal: async () => void (can(me, "heal") && (await orders.heal()) && hud.coolDownHeal()),
    };
    for (const [id, command] of Object.entries(commands)) byId(id).addEventListener("click", command);
    const shortcuts = {
      KeyE: commands.use,
      KeyF: commands.attack,
      KeyQ: commands.heal,
      KeyM: () => byId("minimap").focus(),
      KeyH: () => hud.toggle("help"),
      Enter: () => this.chat.open(),
      Backquote: () => hud.toggle("debug"),
      Escape: () => hud.toggle("help", false),
      Equal: () => zoom(1),
      Minus: () => zoom(-1),
    };
    // A hidden tab draws no frames, so the stop cannot wait for the next one.
    this.keyboard = new Keyboard(shortcuts, () => orders.steer(undefined));
    this.gamepads = new Gamepads(commands);
    this.pointer = new Pointer(byId("map"), {
      press: (point) => this.press(point),
      zoom,
      retract: () => orders.stop(),
    });
  }

  /** To be called once a frame, before it is drawn. */
  update(timeMs: number): void {
    const pushes: Push[] = [this.keyboard.push(), this.screen.push, ...this.gamepads.poll()];
    const steer = steerOf(pushes, this.me.self.mount !== undefined);
    this.sprint = pushes.some(({ sprint }) => sprint);
    this.orders.steer(steer);
    const held = this.pointer.held(timeMs);
    if (held && !steer && timeMs >= this.repeatAtMs) {
      this.repeatAtMs = timeMs + HOLD_REPEAT_MS;
      this.orders.headFor(this.stage.camera.toWorld(held), this.sprint);
    }
    const { things, others } = this.stage.world?.targets() ?? { things: [], others: [] };
    const { hover } = this.pointer;
    this.hovered = hover && !held ? pick(this.stage.camera.toWorld(hover), things, others) : undefined;
    this.atHand = atHand(this.me.self, things, others);
  }

  travel(point: Point): void {
    void this.orders.walk(point, true);
  }

  private press(screenPoint: ScreenPoint): void {
    if (!this.stage.world) return;
    const point = this.stage.camera.toWorld(screenPoint);
    const { things, others } = this.stage.world.targets();
    const target = pick(point, things, others);
    // The keys may have changed since the last frame.
    const sprint = this.sprint || this.keyboard.push().sprint;
    this.repeatAtMs = target ? Number.POSITIVE_INFINITY : performance.now() + HOLD_REPEAT_MS;
    if (target?.thing) void this.orders.use(target.thing, sprint);
    else if (target) void this.orders.attack(target.character);
    else void this.orders.walk(point, sprint);
  }
}
