import { defineGame } from "footfall";

export const game = defineGame({
  // Saved with each character, and sent to everyone in sight.
  fields: { synced: { coins: 0 } },
  actions: {
    // An action without a `range` is done to oneself.
    dig: {
      cooldownMs: 1000,
      run: ({ target: self }) => self.update({ coins: self.fields.coins + 1 }),
    },
  },
});
