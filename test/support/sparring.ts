import { defineGame } from "footfall";

/** The least game with a fight in it. */
export const sparring = defineGame({
  fields: { synced: { health: 100 } },
  actions: {
    attack: {
      range: 2,
      cooldownMs: 500,
      durationMs: 500,
      run: ({ target }) => target.update({ health: target.fields.health - 10 }),
    },
    faint: { run: ({ target }) => target.fall() },
  },
});
