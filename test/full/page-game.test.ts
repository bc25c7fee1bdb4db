import assert from "node:assert/strict";
import { connect } from "footfall/client";
import { startDemo } from "../../examples/demo/game.ts";
import { eventually, launchChromium, PHONE, Tab } from "../support/browser.ts";

for (const [device, options] of Object.entries({ desktop: { viewport: { width: 1100, height: 700 } }, phone: PHONE })) {
  describe(`the demo game on a ${device}`, function () {
    this.timeout(60_000);
    let browser, server, tab, guest;

    const until = (isTrue, argument) => tab.page.waitForFunction(isTrue, argument);
    const goTo = (place) => tab.teleport(server.world.places.get(place));
    /** By its key on a desktop, and by its button on a phone. */
    const command = async (button, key) => {
      await tab.page.locator(button).waitFor({ state: tab.hasTouch || key !== "Enter" ? "visible" : "attached" });
      await (tab.hasTouch ? tab.press(button) : tab.page.keyboard.press(key));
    };

    before(async () => {
      browser = await launchChromium("--disable-gpu");
      server = await startDemo({ port: 0, log: "silent" });
      tab = await (await Tab.open(browser, options)).join(server, "Ada");
      guest = await connect(server.url, { name: "<b>Bo</b>" });
      await tab.press("#run");
    });

    afterEach(() => assert.deepEqual(tab.errors.splice(0), []));

    after(async () => {
      await guest?.leave();
      await browser?.close();
      await server?.close();
    });

    it("crosses the bridge both ways, and passes under it", async () => {
      const { y: top } = server.world.places.get("bridge-top");
      await tab.teleport({ x: 81, z: 120 });
      for (const [way, isMidway, isOver] of [
        ["west", () => footfall.me.pose().x < 66, () => footfall.me.pose().x < 38],
        ["east", () => footfall.me.pose().x > 55, () => footfall.me.pose().x > 81],
      ]) {
        await tab.steerUntil(way, isMidway);
        assert.equal((await tab.pose()).y, top);
        await tab.steerUntil(way, isOver);
        assert.ok((await tab.pose()).y < top - 2);
      }
      await tab.teleport({ x: 66, z: 115 });
      await tab.click({ x: 66, z: 120 });
      assert.ok((await tab.restsAt({ x: 66, z: 120 })).y < top - 2);
    });

    it("sits down in the inn, stands up and climbs the stairs", async () => {
      const chair = server.world.terrain.things.get("inn-chair-4");
      await goTo("inn");
      await tab.click(chair);
      await until(() => footfall.me.self.posture === "sitting");
      await tab.reads("#use", /Stand up/);
      await command("#use", "KeyE");
      await until(() => footfall.me.self.posture === "standing");
      await tab.teleport({ x: 114, z: 102.6 });
      await tab.steerUntil("north", () => footfall.me.pose().z < 97.8);
      await tab.reads("#floor", /Floor 1/);
    });

    it("rides the horse and rows the boat", async () => {
      for (const [place, mount] of [
        ["stable", "horse"],
        ["jetty", "boat"],
      ]) {
        await goTo(place);
        await tab.click(server.world.terrain.things.get(mount));
        await until((name) => footfall.me.self.mount === name, mount);
        await tab.steerUntil("south", () => footfall.me.pose().speed > 1);
        await until(() => footfall.me.pose().speed === 0);
        // Back to where there is land to step onto.
        const { x, z } = server.world.terrain.things.get(mount);
        await tab.teleport({ x, z });
        await tab.reads("#use", /Dismount/);
        await command("#use", "KeyE");
        await until(() => footfall.me.self.mount === undefined);
      }
    });

    it("walks down into the crypt", async () => {
      await goTo("graveyard");
      await tab.steerUntil("north", () => footfall.me.room.key === "world/#crypt" && footfall.me.pose().z < 76);
      await tab.reads("#floor", /Crypt, level 1/);
    });

    it("fights a wolf to the end, and heals", async () => {
      await server.teleport(tab.id, "hilltop");
      await until(() => footfall.me.self.fields.health < 100);
      await command("#attack", "KeyF");
      await tab.page.locator(".wound", { hasText: "−20" }).first().waitFor({ state: "attached" });
      await until(() => [...footfall.me.others()].some(({ name, posture }) => name === "Wolf" && posture === "dead"));
      await goTo("square");
      const health = () => tab.page.locator("#own-health").evaluate((meter) => meter.value);
      const before = await health();
      await command("#heal", "KeyQ");
      await eventually(async () => assert.ok((await health()) > before));
    });

    it("runs up to a player and strikes, but not in the village", async () => {
      const strikeAt = async ({ x, z }) => {
        await server.teleport(guest.id, { x: x + 4, z });
        await tab.teleport({ x, z });
        await until(
          ([id, at]) => [...footfall.me.others()].some((it) => it.id === id && it.pose().x === at),
          [guest.id, x + 4],
        );
        await tab.label("Bo").waitFor();
        await tab.click({ x: x + 4, z: z - 0.6 });
      };
      await strikeAt({ x: 118, z: 120 });
      await tab.reads("#toast", /Nobody fights in the village/);
      await strikeAt({ x: 190, z: 120 });
      const meter = tab.label("Bo").locator("progress");
      await meter.waitFor();
      assert.equal(await meter.evaluate(({ value }) => value), 80);
    });

    it("chats without walking, and shows markup as text", async () => {
      await server.teleport(guest.id, { x: 123, z: 121 });
      await goTo("square");
      const start = await tab.pose();
      const heard = new Promise((resolve) => guest.once("message", (_, { text }) => resolve(text)));
      await command("#chat-button", "Enter");
      await tab.page.keyboard.type("wasd feq", { delay: 60 });
      await tab.page.keyboard.press("Enter");
      assert.equal(await heard, "wasd feq");
      assert.deepEqual(await tab.pose(), start);

      const markup = "<img src=x onerror=alert(1)>";
      await guest.act("say", { input: markup });
      await tab.page.locator(".bubble", { hasText: markup }).waitFor();
      assert.deepEqual(await tab.page.locator("#chat-log p").allTextContents(), [
        "Ada wasd feq",
        `<b>Bo</b> ${markup}`,
      ]);
      assert.equal(await tab.page.locator("img, b").count(), 0);
      await tab.steerUntil("north", () => footfall.me.pose().z < 119);
    });

    it("keeps names apart in a crowd", async () => {
      for (let index = 0; index < 60; index++) {
        const at = { x: 190 + (index % 10) * 0.7, z: 118 + Math.floor(index / 10) * 0.7 };
        server.spawn({ id: `extra-${index}`, name: `Extra ${index}`, at, fields: { kind: "villager" } });
      }
      await tab.teleport({ x: 193, z: 120 });
      await until(() => [...footfall.me.others()].length >= 60);
      await tab.label("Extra").nth(3).waitFor();
      const boxes = await tab.page
        .locator(".label")
        .evaluateAll((labels) => labels.map((label) => label.getBoundingClientRect().toJSON()));
      const overlap = (a, b) => Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) > 1;
      assert.ok(boxes.every((a) => boxes.every((b) => a === b || !overlap(a, b))));
      assert.equal(await tab.label("Ada").count(), 1);
    });
  });
}
