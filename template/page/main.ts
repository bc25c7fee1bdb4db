import { connect, type Player, RefusedError } from "footfall/client";
import Phaser from "phaser";
import { World } from "./scene.ts";
import { say } from "./status.ts";

/** Each tab is a character of its own, and a reload is the same one. */
async function join(): Promise<Player> {
  const name = new URLSearchParams(location.search).get("name") ?? "Guest";
  const token = sessionStorage.getItem(name) ?? undefined;
  const me = await connect(location.origin, { name, token }).catch((error) => {
    if (error instanceof RefusedError && error.status === 401) return connect(location.origin, { name });
    throw error;
  });
  sessionStorage.setItem(name, me.token);
  return me;
}

try {
  const me = await join();
  me.on("reconnecting", () => say("Reconnecting…"));
  me.on("reconnected", () => say("Back in the game."));
  me.on("disconnect", ({ reason }) => say(`Disconnected (${reason}). Reload to join again.`));
  addEventListener("pagehide", () => me.leave());
  new Phaser.Game({ scene: new World(me), pixelArt: true, transparent: true, scale: { mode: Phaser.Scale.RESIZE } });
} catch (error) {
  say(String(error));
}
