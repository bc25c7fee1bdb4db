// A server in a process of its own. Its parent makes calls of the game API by message.
import { createServer, loadWorld } from "footfall";

const { map, ...options } = JSON.parse(process.argv[2]);
const server = await createServer({ ...options, fields: { private: { coins: 0 } }, world: await loadWorld(map) }).catch(
  (error) => {
    console.error(error.message);
    process.exitCode = 1;
    // No call of `exit`: a failed start must leave nothing that keeps the process alive.
    process.disconnect();
  },
);

if (server) {
  const calls = { ...server, edit: (edit) => server.world.terrain.apply(edit) };
  calls.pay = (from, to) =>
    server.transact([from, to], ([payer, payee]) => {
      payer.coins--;
      payee.coins++;
    });
  calls.edits = () => [...server.world.terrain.edits.values()];
  process.on("SIGTERM", () => server.close().then(() => process.exit()));
  process.on("disconnect", () => process.exit());
  process.on("message", async ({ number, name, args }) => {
    const answer = await Promise.try(calls[name], ...args).then(
      (result) => ({ result }),
      (error) => ({ error: error.message }),
    );
    process.send({ number, ...answer });
  });
  process.send({ url: server.url, port: server.port });
}
