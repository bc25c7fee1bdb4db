import assert from "node:assert/strict";
import { createServer } from "footfall";
import { connect } from "footfall/client";
import { eventually, launchChromium, PHONE, Tab } from "../support/browser.ts";
import { COLORS, paintedWorld } from "../support/painted-map.ts";

const SPAWN = { x: 24.5, z: 24.5 };

describe("the page", function () {
  this.timeout(60_000);
  let browser, map, server, ada;
  let guests = [];
  let tabs = [];

  async function openTab(options) {
    const tab = await Tab.open(browser, options);
    tabs.push(tab);
    return tab;
  }

  async function guestAt(name, spot) {
    const guest = await connect(server.url, { name });
    guests.push(guest);
    await server.teleport(guest.id, { surface: 0, ...spot });
    return guest;
  }

  const surfaceNamed = (name) =>
    ada.page.evaluate((it) => footfall.me.terrain.surfaces.find((s) => s.name === it).id, name);
  const poseBecomes = (tab, test) =>
    eventually(async () => {
      const pose = await tab.pose();
      assert.ok(test(pose), JSON.stringify(pose));
    });

  before(async () => {
    browser = await launchChromium("--disable-gpu");
    map = await paintedWorld();
    server = await createServer({ world: map.world, port: 0, log: "silent" });
    ada = await (await Tab.open(browser)).join(server, "Ada");
  });

  beforeEach(() => ada.teleport(SPAWN));

  afterEach(async () => {
    const errors = [ada, ...tabs].flatMap((tab) => tab.errors.splice(0));
    await Promise.all([...guests.map((guest) => guest.leave()), ...tabs.map((tab) => tab.context.close())]);
    [guests, tabs] = [[], []];
    assert.deepEqual(errors, []);
  });

  after(async () => {
    await browser?.close();
    await server?.close();
    await map?.remove();
  });

  describe("joining", () => {
    it("asks for a name, shows markup in it as text, and is the same character after a reload", async () => {
      const name = "<img src=x><b>Bo";
      const tab = await openTab();
      await tab.page.goto(server.url);
      await tab.page.getByLabel("What is your name?").fill(name);
      await tab.page.keyboard.press("Enter");
      await tab.ready();
      await server.teleport(tab.id, { x: SPAWN.x, z: SPAWN.z + 3 });
      assert.equal(await ada.label("Bo").textContent(), name);
      assert.equal(await tab.page.locator("#own-name").textContent(), name);
      for (const { page } of [ada, tab]) assert.equal(await page.locator("img, b").count(), 0);

      const { id } = tab;
      await tab.page.reload();
      await tab.ready();
      assert.equal(tab.id, id);
    });

    it("joins afresh when its token is refused, and says so when the character is taken over", async () => {
      const tab = await (await openTab()).join(server, "Cy");
      const { id } = tab;
      await tab.page.evaluate(() => sessionStorage.setItem("footfall.token", "stale"));
      await tab.page.reload();
      await tab.ready();
      assert.notEqual(tab.id, id);
      // Chromium logs the refusal itself.
      tab.errors = tab.errors.filter((error) => !error.startsWith("Failed to load resource"));

      guests.push(await connect(server.url, { token: await tab.page.evaluate(() => footfall.me.token) }));
      await tab.reads("#gate-message", /another tab/);
    });
  });

  describe("moving", () => {
    it("walks to a click, and another tab sees it arrive", async () => {
      const other = await (await openTab()).join(server, "Di");
      const goal = { x: 28.2, z: 23.1 };
      await ada.click(goal);
      await ada.restsAt(goal);
      await other.page.waitForFunction(
        ([id, { x, z }]) =>
          [...footfall.me.others()].some((it) => it.id === id && Math.hypot(it.pose().x - x, it.pose().z - z) < 0.15),
        [ada.id, goal],
      );
      await Promise.all([other.label("Ada").waitFor(), ada.label("Di").waitFor()]);
    });

    it("steers by key, runs with Shift, and stops when the window loses focus", async () => {
      const { keyboard } = ada.page;
      await keyboard.down("KeyD");
      await poseBecomes(ada, ({ x, speed }) => x > SPAWN.x + 0.5 && speed > 2.9);
      await keyboard.down("Shift");
      await poseBecomes(ada, ({ speed }) => speed > 4.4);
      await ada.page.evaluate(() => dispatchEvent(new Event("blur")));
      await poseBecomes(ada, ({ x, speed }) => speed === 0 && x < 46);
      await keyboard.up("Shift");
      await keyboard.up("KeyD");
    });

    it("steers by gamepad", async () => {
      const tilt = (axes) =>
        ada.page.evaluate(
          (to) => Object.assign(navigator, { getGamepads: () => [null, { axes: to, buttons: [] }] }) && 0,
          axes,
        );
      await tilt([0, -1]);
      await poseBecomes(ada, ({ z }) => z < SPAWN.z - 1);
      await tilt([0.05, 0]);
      await poseBecomes(ada, ({ z, speed }) => speed === 0 && z > 1);
    });

    it("keeps walking toward a held pointer, by mouse and by finger", async () => {
      const phone = await (await openTab(PHONE)).join(server, "Eve");
      await phone.touch("touchStart", await phone.toScreen({ x: SPAWN.x + 2, z: SPAWN.z }));
      const { x, y } = await ada.toScreen({ x: SPAWN.x + 2, z: SPAWN.z });
      await ada.page.mouse.move(x, y);
      await ada.page.mouse.down();
      for (const tab of [ada, phone]) await poseBecomes(tab, (pose) => pose.x > SPAWN.x + 6);
      await Promise.all([ada.page.mouse.up(), phone.touch("touchEnd")]);
      for (const tab of [ada, phone]) await poseBecomes(tab, (pose) => pose.speed === 0 && pose.x < 44);
    });

    it("zooms by a pinch, without a step", async () => {
      const tab = await (await openTab(PHONE)).join(server, "Eve");
      const pixelsPerM = () =>
        tab.page.evaluate(() => footfall.toScreen({ x: 1, z: 0 }).x - footfall.toScreen({ x: 0, z: 0 }).x);
      const [before, start] = [await pixelsPerM(), await tab.pose()];
      const fingers = (gap) => [-1, 1].map((side, id) => ({ id, x: 195 + side * gap, y: 440 }));
      await tab.touch("touchStart", ...fingers(40));
      await tab.touch("touchMove", ...fingers(80));
      await eventually(async () => assert.ok((await pixelsPerM()) > before * 1.9));
      // One finger stays for longer than a hold takes.
      await tab.touch("touchEnd", fingers(80)[0]);
      await tab.page.waitForTimeout(600);
      await tab.touch("touchEnd");
      await tab.page.waitForTimeout(300);
      assert.deepEqual(await tab.pose(), start);
    });

    it("travels by the minimap, with the mouse or the keys alone", async () => {
      const picture = ada.page.locator("#minimap-picture");
      const { width } = await picture.boundingBox();
      await picture.click({ position: { x: width * (0.5 + 7 / 112), y: width / 2 } });
      const first = await ada.restsAt({ x: SPAWN.x + 7, z: SPAWN.z }, 1.2);
      for (const key of ["KeyM", "ArrowUp", "Enter"]) await ada.page.keyboard.press(key);
      await ada.restsAt({ x: first.x, z: first.z - 7 }, 0.5);
    });

    it("keeps clicks exact and every control on screen, at any size and density", async () => {
      for (const [width, height, deviceScaleFactor] of [
        [320, 480, 3],
        [740, 320, 2.625],
        [2200, 900, 1],
      ]) {
        const tab = await openTab({ ...PHONE, viewport: { width, height }, deviceScaleFactor });
        await tab.join(server, "A name that is very long");
        await tab.click({ x: 26.2, z: 24.1 });
        await tab.restsAt({ x: 26.2, z: 24.1 });
        const boxes = await Promise.all(
          ["#status", "#panels", "#stick", "#actions"].map((id) => tab.page.locator(id).boundingBox()),
        );
        for (const [index, a] of boxes.entries()) {
          assert.ok(a.x >= 0 && a.y >= 0 && a.x + a.width <= width && a.y + a.height <= height, `${width}: ${index}`);
          const isApart = (b) =>
            a.x + a.width <= b.x || b.x + b.width <= a.x || a.y + a.height <= b.y || b.y + b.height <= a.y;
          assert.ok(boxes.slice(index + 1).every(isApart), `${width}: ${index} overlaps`);
        }
        await tab.page.close();
      }
    });

    it("adds latency from the debug panel", async () => {
      await ada.page.keyboard.press("Backquote");
      await ada.page.locator("#latency").fill("300");
      await ada.reads("#round-trip", /^(1[5-9]|[2-9]\d)\d ms$/);
      await ada.page.locator("#latency").fill("0");
      await ada.page.getByLabel("Prediction").uncheck();
      assert.equal(await ada.page.evaluate(() => footfall.me.prediction), false);
      await ada.page.getByLabel("Prediction").check();
      await ada.page.getByRole("button", { name: "Debug" }).click();
    });
  });

  describe("drawing", () => {
    it("flips and animates tiles", async () => {
      const corners = [30, 31, 32].flatMap((x) => [
        { x: x + 0.25, z: 26.75 },
        { x: x + 0.75, z: 26.25 },
      ]);
      const { west, east } = COLORS;
      assert.deepEqual(await ada.colorsAt(...corners), [west, east, east, west, east, west]);
      for (const color of [west, east]) await ada.shows({ x: 33.5, z: 26.5 }, color);
    });

    it("holds tiles still for a player who asks for reduced motion", async () => {
      const tab = await (await openTab({ reducedMotion: "reduce" })).join(server, "Flo");
      for (let look = 0; look < 6; look++) {
        assert.deepEqual(await tab.colorsAt({ x: 33.5, z: 26.5 }), [COLORS.west]);
        await tab.page.waitForTimeout(110);
      }
    });

    it("puts characters behind or before a fringe tile, and under an above layer", async () => {
      const colorOfBody = async (x, z) => {
        await ada.teleport({ x, z });
        return (await ada.colorsAt({ x, z: z - 0.5 }))[0];
      };
      assert.equal(await colorOfBody(17.5, 20.8), COLORS.boards);
      assert.notEqual(await colorOfBody(17.5, 21.2), COLORS.boards);
      assert.equal(await colorOfBody(16.5, 25.5), COLORS.deck);
    });

    it("follows walls that are put up and taken down at run time", async () => {
      const cell = { x: 22.5, z: 21.5 };
      map.world.setBlocked(cell, true);
      await eventually(async () => assert.notDeepEqual(await ada.colorsAt(cell), [COLORS.grass]));
      await ada.click(cell);
      await ada.reads("#toast", /as near as you can get/);
      await ada.teleport(SPAWN);
      map.world.setBlocked(cell, false);
      await ada.shows(cell, COLORS.grass);
    });

    it("passes under a bridge and over it", async () => {
      const [middle, planks] = [
        { x: 33.5, z: 37.5 },
        { x: 36.5, z: 37.5 },
      ];
      await ada.teleport({ x: 33.5, z: 40.5 });
      await ada.shows(planks, COLORS.deck);
      await ada.click(middle);
      assert.equal((await ada.restsAt(middle)).y, 0);
      await eventually(async () => assert.notDeepEqual(await ada.colorsAt(planks), [COLORS.deck]));

      await ada.teleport({ x: 25.5, z: 37.5 });
      for (const step of [{ x: 29.5, z: 37.5 }, middle]) {
        await ada.click(step);
        await ada.restsAt(step);
      }
      assert.equal((await ada.pose()).y, 3);
      await ada.shows(planks, COLORS.deck);

      await guestAt("Troll", { x: 31.5, z: 38.5 });
      await ada.label("Troll").waitFor();
      await eventually(async () => assert.notDeepEqual(await ada.colorsAt({ x: 31.5, z: 38 }), [COLORS.deck]));
    });

    it("lifts the roof indoors, and shows the storey by height on the stairs", async () => {
      const room = { x: 12.5, z: 11.5 };
      await guestAt("Lodger", { x: 7.5, z: 11.5, surface: await surfaceNamed("upstairs") });
      await ada.teleport({ x: 10.5, z: 15.5 });
      await ada.shows(room, COLORS.roof);
      await ada.click({ x: 10.5, z: 11.5 });
      await ada.reads("#toast", /closed door/);
      await ada.restsAt({ x: 10.5, z: 14.5 }, 0.5);
      await ada.click({ x: 10.5, z: 13.5 });
      await ada.page.waitForFunction(() => footfall.me.terrain.door("door").open);

      const walkTo = async (point) => {
        await ada.click(point);
        await ada.restsAt(point);
      };
      await walkTo({ x: 9.5, z: 7 });
      await ada.showsLit(room, COLORS.grass);
      assert.equal(await ada.label("Lodger").count(), 0);
      await walkTo({ x: 11.5, z: 7 });
      await ada.showsLit(room, COLORS.boards);
      await ada.reads("#floor", /Floor 1/);
      await ada.label("Lodger").waitFor();
      await walkTo({ x: 9.5, z: 7 });
      await ada.showsLit(room, COLORS.grass);
    });
  });

  describe("using things", () => {
    it("sits on a chair and stands by the button", async () => {
      const chair = { x: 27.5, z: 20.5 };
      await ada.click(chair);
      await ada.page.getByRole("button", { name: "Stand up" }).waitFor();
      assert.equal(await ada.page.evaluate(() => footfall.me.self.posture), "sitting");
      await ada.page.getByRole("button", { name: "Stand up" }).click();
      await ada.page.waitForFunction(() => footfall.me.self.posture === "standing");
    });

    it("rides, reverses and dismounts by key", async () => {
      const { keyboard, mouse } = ada.page;
      const { x, y } = await ada.toScreen({ x: 20.5, z: 28.5 });
      await mouse.move(x, y);
      await ada.reads("#hint", /horse/);
      await mouse.click(x, y);
      await ada.page.getByRole("button", { name: "Dismount" }).waitFor();
      await keyboard.down("ArrowRight");
      await poseBecomes(ada, ({ speed }) => speed > 5);
      await keyboard.up("ArrowRight");
      await keyboard.down("KeyR");
      await poseBecomes(ada, ({ speed }) => speed < -1);
      await keyboard.up("KeyR");
      await keyboard.press("KeyE");
      await ada.page.waitForFunction(() => footfall.me.self.mount === undefined);
    });

    it("uses the nearest thing by key", async () => {
      await ada.teleport({ x: 27.5, z: 22.5 });
      await ada.reads("#use", /Sit/);
      await ada.page.keyboard.press("KeyE");
      await ada.reads("#use", /Stand up/);
      await ada.page.keyboard.press("KeyE");
      await ada.reads("#use", /Sit/);
    });

    it("shows no health, fighting or chat on a map that has no game", async () => {
      await guestAt("Dummy", { x: 27.5, z: 24.5 });
      await ada.label("Dummy").waitFor();
      assert.equal(
        await ada.page.locator("progress:visible, #chat:visible, #attack:visible, #heal:visible").count(),
        0,
      );
      await ada.click({ x: 27.5, z: 23.9 });
      await ada.restsAt({ x: 27.5, z: 23.9 });
    });
  });
});
