// Never run: `npm run check` compiles it, and fails if a game's types stop being inferred.
import { createServer, defineGame, loadWorld } from "footfall";
import { z } from "zod";

/** Compiles only if the two types are the same, which `any` is not. */
declare function exactly<Expected>(): <Actual>(
  value: Actual,
  ...same: (<T>() => T extends Actual ? 1 : 2) extends <T>() => T extends Expected ? 1 : 2 ? [] : [never]
) => void;

const world = await loadWorld("world.tmj");

const game = defineGame({
  fields: { synced: { health: 100 }, private: { bag: [] as string[] } },
  actions: {
    give: {
      range: 2,
      input: z.object({ item: z.string(), count: z.int().default(1) }),
      begin: (_actor, input) => exactly<number>()(input.count),
      async run({ actor, target, input, server }) {
        exactly<string>()(input.item);
        exactly<string[]>()(actor.fields.bag);
        // @ts-expect-error: no such field
        target.update({ mana: 1 });
        await server.transact([actor.id, target.id], ([giver]) => exactly<string[]>()(giver.bag));
      },
    },
    say: { input: z.string(), run: ({ input }) => exactly<string>()(input) },
    rest: { run: ({ target }) => target.update({ health: 100 }) },
  },
  onThink(character, server) {
    exactly<number>()(character.near(5)[0].fields.health);
    // @ts-expect-error: others' private fields are not known across a border
    character.near(5)[0].fields.bag;
    // @ts-expect-error: health is a number
    server.spawn({ id: "rat", name: "Rat", at: "cellar", fields: { health: "low" } });
  },
  onEnterArea: (_character, area) => exactly<string>()(area.name),
});

const spread = await createServer({ ...game, world, onJoin: ({ fields }) => exactly<string[]>()(fields.bag) });
exactly<number | undefined>()((await spread.read("ada"))?.fields.health);

const inline = await createServer({
  world,
  fields: { private: { gold: 0 } },
  actions: {
    bet: { input: z.int(), run: ({ target, input }) => target.update({ gold: target.fields.gold - input }) },
  },
  onLeave: ({ fields }) => exactly<number>()(fields.gold),
  routes: (router, server) =>
    router.get("/gold/:id", async ({ params }) =>
      exactly<number | undefined>()((await server.read(params.id))?.fields.gold),
    ),
});
// @ts-expect-error: no such field
await inline.update("ada", { health: 1 });

await createServer({ world, actions: { wave: { run: ({ actor }) => exactly<string>()(actor.name) } } });
