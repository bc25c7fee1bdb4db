import { sharedChromium, Tab } from "../support/browser.ts";
import { join, servers } from "../support/served.ts";

describe("the page of a full game", function () {
  this.timeout(90_000);
  const serve = servers();
  const browser = sharedChromium();

  it("tells the place in the queue, and goes in when there is space", async () => {
    const server = await serve({ maxPlayers: 1 });
    const ada = await join(server);
    const tab = await Tab.open(browser());
    await tab.page.goto(`${server.url}/?name=Bo`);
    await tab.reads("#gate", /The game is full just now\. You are next in the queue/);
    await ada.leave();
    await tab.ready();
    await tab.context.close();
  });
});
