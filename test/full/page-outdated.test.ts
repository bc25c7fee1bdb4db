import { sharedChromium, Tab } from "../support/browser.ts";
import { servers } from "../support/served.ts";

describe("a page of another version than its server", function () {
  this.timeout(90_000);
  const serve = servers();
  const browser = sharedChromium();

  it("says to reload, when it rejoins after an upgrade and when it logs in", async () => {
    const server = await serve();
    const tab = await Tab.open(browser());
    await tab.page.goto(`${server.url}/?name=Bo`);
    await tab.ready();
    await tab.page.route(/\/(login|matchmake\/.*)$/, (route) =>
      route.continue({ postData: { ...route.request().postDataJSON(), protocol: 0 } }),
    );
    await serve({ port: server.port });
    await tab.reads("#gate", /The game has been updated\. Reload the page/);
    await tab.press("#rejoin");
    await tab.reads("#gate", /not of the server's version.*Reload the page/);
    await tab.context.close();
  });
});
