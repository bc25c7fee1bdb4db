import type { Browser, CDPSession, Page } from "playwright-core";

type Footfall = NonNullable<Window["footfall"]>;

/** These exist in the page, where the functions that name them run. */
declare const footfall: Footfall;

interface TraceEvent {
  readonly name: string;
  readonly pid: number;
  readonly tid: number;
  readonly args?: { readonly data?: { readonly message?: string } };
  /** Its start and its length, in microseconds of its thread's CPU time. */
  readonly tts?: number;
  readonly tdur?: number;
}

/** Plays the page in Chromium, and reads its costs. */
export class Probe {
  private readonly browser: Browser;
  private readonly page: Page;
  private readonly session: CDPSession;

  static async open(browser: Browser, viewport: { width: number; height: number }): Promise<Probe> {
    const page = await browser.newPage({ viewport });
    return new Probe(browser, page, await page.context().newCDPSession(page));
  }

  private constructor(browser: Browser, page: Page, session: CDPSession) {
    this.browser = browser;
    this.page = page;
    this.session = session;
  }

  /** With an empty cache: headers, compressed bodies and what the sockets receive. */
  async bytesToFirstStep(url: string): Promise<number> {
    const { page, session } = this;
    let bytes = 0;
    session.on("Network.loadingFinished", ({ encodedDataLength }) => (bytes += encodedDataLength));
    session.on("Network.webSocketFrameReceived", ({ response }) => (bytes += atob(response.payloadData).length));
    await session.send("Network.enable");
    await page.goto(url);
    await page.locator("#gate").waitFor({ state: "hidden" });
    await page.keyboard.down("KeyD");
    await page.waitForFunction(() => footfall.me.diagnostics().serverPose.speed > 0);
    await page.keyboard.up("KeyD");
    await session.send("Network.disable");
    return bytes;
  }

  characterId(): Promise<string> {
    return this.page.evaluate(() => footfall.me.id);
  }

  async travel(places: readonly string[]): Promise<void> {
    for (const place of places) {
      const { outcome, reason } = await this.page.evaluate((to) => footfall.me.travelTo(to, { sprint: true }), place);
      if (outcome !== "arrived") throw new Error(`The way to ${place} ended as ${outcome} (${reason}).`);
    }
  }

  pause(seconds: number): Promise<void> {
    return this.page.waitForTimeout(seconds * 1000);
  }

  async untilInSight(count: number): Promise<void> {
    await this.page.waitForFunction((least) => {
      const places = [...footfall.me.others()].map((other) => footfall.toScreen(other.pose()));
      return places.filter(({ x, y }) => x > 0 && y > 0 && x < innerWidth && y < innerHeight).length >= least;
    }, count);
  }

  /** The CPU time of the page's own code in each frame, and of each task of its main thread, during `work`. */
  async watch(work: () => Promise<void>): Promise<{ framesMs: number[]; tasksMs: number[] }> {
    await this.browser.startTracing(this.page, {
      categories: ["devtools.timeline", "disabled-by-default-devtools.timeline"],
    });
    await work();
    const events: TraceEvent[] = JSON.parse(String(await this.browser.stopTracing())).traceEvents;
    const main = events.find(({ name }) => name === "FireAnimationFrame");
    const tasksMs = events
      .filter(({ name, pid, tid }) => name === "RunTask" && pid === main?.pid && tid === main.tid)
      .flatMap(({ tdur }) => (tdur === undefined || tdur < 1000 ? [] : tdur / 1000));
    const stamps = events.filter(({ name }) => name === "TimeStamp").sort((a, b) => Number(a.tts) - Number(b.tts));
    const framesMs = stamps.flatMap(({ args, tts }, index) =>
      index > 0 && args?.data?.message === "frame end" ? (Number(tts) - Number(stamps[index - 1].tts)) / 1000 : [],
    );
    if (tasksMs.length === 0 || !framesMs.some((ms) => ms > 0))
      throw new Error("Chromium's trace has no CPU times for the page's thread.");
    return { framesMs, tasksMs };
  }

  /** What a full collection leaves. The pixels of canvases lie outside the heap. */
  async memory(): Promise<{ heapBytes: number; canvasBytes: number }> {
    const { session } = this;
    const objectGroup = "memory";
    await this.pause(2);
    await session.send("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
    const { result } = await session.send("Runtime.evaluate", {
      expression: "HTMLCanvasElement.prototype",
      objectGroup,
    });
    const { objects } = await session.send("Runtime.queryObjects", {
      prototypeObjectId: result.objectId ?? "",
      objectGroup,
    });
    const pixels = await session.send("Runtime.callFunctionOn", {
      objectId: objects.objectId,
      functionDeclaration: "function () { return this.reduce((sum, { width, height }) => sum + width * height, 0) }",
    });
    await session.send("Runtime.releaseObjectGroup", { objectGroup });
    return { heapBytes: usedSize + backingStorageSize, canvasBytes: 4 * pixels.result.value };
  }
}
