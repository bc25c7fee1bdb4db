import type { Character } from "./fields.ts";

type Errand = ({ readonly place: string } | { readonly thing: string }) & { readonly staySeconds: number };

/** Each villager's round, by name. The kitchen is behind a door that closes by itself. */
export const ROUNDS: Readonly<Record<string, readonly Errand[]>> = {
  Maud: [
    { thing: "inn-chair-6", staySeconds: 25 },
    { place: "kitchen", staySeconds: 15 },
    { place: "inn", staySeconds: 10 },
  ],
  Tobin: [
    { place: "stable", staySeconds: 20 },
    { thing: "inn-chair-9", staySeconds: 40 },
  ],
  Edda: [
    { place: "jetty", staySeconds: 30 },
    { thing: "inn-chair-11", staySeconds: 50 },
    { place: "orchard", staySeconds: 45 },
  ],
};

/** Goes from errand to errand, opening whatever door is in the way. */
export function potter(villager: Character): void {
  const round = ROUNDS[villager.name];
  if (!round || villager.isBusy) return;
  const { errand, restedAt } = villager.fields;
  const door = villager.lastOutcome?.door;
  if (door !== undefined) {
    villager.interact(door);
    // The same errand again, as soon as the door is open.
    villager.update({ errand: errand - 1, restedAt: 0 });
  } else if (villager.now() >= restedAt) {
    const next = round[errand % round.length];
    if ("thing" in next) villager.interact(next.thing);
    else villager.moveTo(next.place);
    villager.update({ errand: errand + 1, restedAt: villager.now() + next.staySeconds * 1000 });
  }
}
