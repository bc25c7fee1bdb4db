import type { Level, Player } from "footfall/client";
import { byId, setText } from "./dom.ts";
import { floorName, reconnecting } from "./wording.ts";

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

  update(level: Level): void {
    const { posture, mount, health } = this.me.self;
    setText(byId("floor"), posture === "dead" ? "Knocked out" : floorName(level));
    const meter = byId<HTMLProgressElement>("own-health");
    if (meter.value !== health) meter.value = health;
    setText(byId("stand-label"), mount ? "Dismount" : "Stand up");
    byId("stand").toggleAttribute("hidden", !mount && posture !== "sitting" && posture !== "lying");
    byId("reverse").toggleAttribute("hidden", !mount);
  }
}
