import type { Level, Player } from "footfall/client";
import type { AtHand } from "../input/picking.ts";
import { can, HEAL_COOLDOWN_MS, healthOf, isMonster } from "../rules.ts";
import { outfitOf } from "../view/animation.ts";
import { byId, setText } from "./dom.ts";
import { floorName, hintFor, reconnecting } from "./wording.ts";

const TOAST_MS = 2600;
const HELP_DISMISSED = "footfall.help-dismissed";

type Panel = "help" | "debug";

/** The player's name, health and floor, the buttons, the panels and passing messages. */
export class Hud {
  private readonly me: Player;
  private toastTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(me: Player) {
    this.me = me;
    setText(byId("own-name"), me.name);
    byId("portrait").style.setProperty("--outfit", String(outfitOf(me.name)));
    // A button that kept the focus after a click would take the Enter that is meant for the chat.
    byId("hud").addEventListener("click", ({ detail }) => {
      if (detail > 0 && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
    });
    for (const panel of ["help", "debug"] as const) {
      byId(`${panel}-button`).addEventListener("click", () => this.toggle(panel));
    }
    me.on("reconnecting", ({ reason }) => setText(byId("link"), reconnecting(reason)));
    me.on("disconnect", () => setText(byId("link"), ""));
    me.on("reconnected", () => {
      setText(byId("link"), "");
      this.say("You are back.");
    });
    byId("help-close").addEventListener("click", () => this.toggle("help", false));
    if (!localStorage.getItem(HELP_DISMISSED)) this.toggle("help", true);
  }

  toggle(panel: Panel, isOpen = byId(panel).hasAttribute("hidden")): void {
    byId(panel).hidden = !isOpen;
    byId(`${panel}-button`).ariaExpanded = String(isOpen);
    if (panel === "help" && !isOpen) localStorage.setItem(HELP_DISMISSED, "yes");
  }

  say(words: string): void {
    const toast = byId("toast");
    toast.textContent = words;
    clearTimeout(this.toastTimer);
    this.toastTimer = setTimeout(() => toast.replaceChildren(), TOAST_MS);
  }

  coolDownHeal(): void {
    byId("heal-cooldown").animate({ scale: ["1 1", "0 1"] }, HEAL_COOLDOWN_MS);
  }

  update(level: Level, { thing, foe }: AtHand): void {
    const { me } = this;
    const { posture, mount } = me.self;
    const show = (id: string, isShown: unknown): unknown => byId(id).toggleAttribute("hidden", !isShown);
    setText(byId("floor"), posture === "dead" ? "Knocked out" : floorName(level));
    byId("hud").classList.toggle("fallen", posture === "dead");
    const health = healthOf(me.self);
    const meter = byId<HTMLProgressElement>("own-health");
    show("own-health", health !== undefined);
    if (health !== undefined && meter.value !== health) meter.value = health;

    const isSeated = posture === "sitting" || posture === "lying";
    const use = mount ? "Dismount" : isSeated ? "Stand up" : thing && hintFor({ thing });
    setText(byId("use-label"), use ?? "");
    show("use", use);
    show("reverse", mount);
    show("attack", foe && isMonster(foe));
    show("heal", can(me, "heal"));
    for (const id of ["chat", "chat-button"]) show(id, can(me, "say"));
    byId("help").classList.toggle("without-game", !can(me, "attack"));
  }
}
