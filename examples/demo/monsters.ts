import type { Character } from "./fields.ts";

const NOTICE_M = 8;
/** A storey's worth: enough to follow someone up the stairs or onto a bridge. */
const NOTICE_HEIGHT_M = 4;
const LEASH_M = 24;
const PATROL_M = 7;
const PAUSE_MS = 3000;

/** Patrols round its home, and runs down any player who comes near, until they are too far from it. */
export function prowl(monster: Character): void {
  const { home, restedAt } = monster.fields;
  const here = monster.pose();
  const prey = monster
    .near(monster.following ? LEASH_M : NOTICE_M, { players: true, anyFloor: true })
    .find((player) => {
      const there = player.pose();
      const isInRange = Math.hypot(there.x - home.x, there.z - home.z) < LEASH_M;
      const isNoticed = player.id === monster.following || there.floor === here.floor;
      return player.posture !== "dead" && isInRange && isNoticed && Math.abs(there.y - here.y) < NOTICE_HEIGHT_M;
    });

  if (prey) {
    const there = prey.pose();
    monster.follow(prey.id, { sprint: monster.fields.kind === "wolf" });
    if (Math.hypot(there.x - here.x, there.z - here.z) < 2) void monster.act("attack", { target: prey.id });
  } else if (monster.following || (!monster.isBusy && monster.now() >= restedAt)) {
    const [angle, metres] = [Math.random() * 2 * Math.PI, Math.random() * PATROL_M];
    monster.moveTo({ ...home, x: home.x + Math.cos(angle) * metres, z: home.z + Math.sin(angle) * metres });
    monster.update({ restedAt: monster.now() + PAUSE_MS * (1 + Math.random()) });
  }
}
