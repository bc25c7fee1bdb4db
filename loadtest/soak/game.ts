import { defineGame } from "footfall";
import { z } from "zod";

export const FIRST_COINS = 100;

/** Two things to lose or double: a counter that is saved in the usual way, and coins that move by transactions. */
export const game = defineGame({
  fields: { private: { stamps: 0, coins: FIRST_COINS } },
  actions: {
    stamp: {
      run({ target }) {
        target.update({ stamps: target.fields.stamps + 1 });
        return target.fields.stamps;
      },
    },
    give: {
      input: z.string(),
      // One that a restart cuts short is refused, and may have happened or not.
      run: ({ actor, input, server }) =>
        server
          .transact([actor.id, input], ([giver, taker]) => {
            giver.coins--;
            taker.coins++;
          })
          .then(
            () => true,
            () => false,
          ),
    },
  },
});
