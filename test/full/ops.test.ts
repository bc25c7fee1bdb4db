import assert from "node:assert/strict";
import { eventually, sharedChromium, Tab } from "../support/browser.ts";
import { join, PASSWORD, servers } from "../support/served.ts";

const NAME = "<img src=x><b>Ada</b>";

describe("the operator's page", function () {
  this.timeout(90_000);
  const serve = servers();
  const browser = sharedChromium();

  it("shows the rooms, and finds, bans and unbans a player by keyboard on a phone's screen", async () => {
    const server = await serve();
    const ada = await join(server, NAME);
    await ada.travelTo("<i>nowhere</i>");
    const httpCredentials = { username: "anyone", password: PASSWORD };
    const tab = await Tab.open(browser(), { viewport: { width: 360, height: 720 }, httpCredentials });
    const { page } = tab;
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    page.on("dialog", (dialog) => dialog.accept());
    await page.goto(`${server.url}/ops`);
    await tab.reads("#tiles a", /^1\s+[\d.]+ ms · P1$/);
    await page.waitForFunction(() => document.getElementById("terrain").naturalWidth === 64);

    await press("Tab", "Tab");
    await page.keyboard.type("<IMG");
    await tab.reads("#found", /<img src=x>/);
    await press("Tab", "Enter");
    await tab.reads("#trail", /rejected\s+unknown-place.*travel\s+<i>nowhere<\/i>.*joined/s);
    for (const id of ["#player-name", "#marker-name"]) assert.equal(await page.locator(id).innerText(), NAME);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

    await press("Tab", "Tab", "Tab", "Enter");
    await tab.reads("#measure-note", /^Banned/);
    await tab.reads("#bans", /<img src=x>/);
    assert.equal(await server.character(ada.id), undefined);
    await press("Tab", "Enter");
    await tab.reads("#bans-note", /Nobody is banned/);
    await join(server, "", { token: ada.token });
    await tab.reads("#player-state", /playing/);
    assert.deepEqual(tab.errors, []);

    await page.locator("#rooms a").click();
    await eventually(async () => assert.match(await page.locator("body").innerText(), /clients\W+1/i));
    assert.match(page.url(), /\/monitor\/#\/room\/.+/);
    await tab.context.close();
  });
});
