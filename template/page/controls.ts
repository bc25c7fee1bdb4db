import type { Player } from "footfall/client";
import type Phaser from "phaser";
import { METRE } from "./map.ts";
import { say } from "./status.ts";

export function addControls({ input }: Phaser.Scene, me: Player): void {
  say("Click to walk. Space digs.");
  input.on("pointerdown", ({ worldX, worldY, event }: Phaser.Input.Pointer) =>
    me.moveTo({ x: worldX / METRE, z: worldY / METRE }, { sprint: event.shiftKey }),
  );
  input.keyboard?.on("keydown-SPACE", async () => {
    const { done, reason } = await me.act("dig");
    say(done ? "You found a coin." : `No luck: ${reason}.`);
  });
}
