import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { launchProfile } from "../support/chromium.js";
import { GRAPH, listen, MIB } from "../support/model-server.js";
import { DOCUMENT_ISOLATION, LOOPBACK_ONLY, routeHub } from "../support/site.js";
import {
  ANSWERED,
  dataRanges,
  drive,
  eventually,
  expectResumed,
  FINISHED,
  largeModel,
  model,
  newVisitor,
  openTab,
  openWithOwnWorker,
  READY,
  setUpBrowser,
  site,
  stallDownload,
  startSite,
  TOOL,
  unbundled,
  workerWith,
} from "../support/tabs.js";

setUpBrowser("--enable-unsafe-webgpu");

const smallestPolicy = () => ({
  "Content-Security-Policy": `default-src 'none'; script-src 'self' 'wasm-unsafe-eval' ${unbundled.importMapSource}; connect-src 'self'`,
});

describe("the store", () => {
  test("A7, A9: a hub model downloads after consent, and a return visit answers without it", async () => {
    const [host, visitor] = [await startSite(), await newVisitor()];
    await routeHub(visitor, host);
    const requests = [];
    visitor.on("request", (request) => requests.push(request.url()));
    const elsewhere = () => requests.filter((url) => !url.startsWith(host.origin) || url.endsWith(".wasm"));

    const first = await openTab(visitor, host, { model: "acme/tiny" });
    expect([first.found, first.page.workers(), elsewhere()]).toEqual([{ state: "needs-download" }, [], []]);
    host.onGraph({ status: 503 }, 1);
    expect(await first.download()).toEqual(READY);
    expect(elsewhere()).toContainEqual(expect.stringContaining(host.cdn));
    await first.page.close();

    requests.length = 0;
    const again = await openTab(visitor, host, { model: "acme/tiny" });
    expect([again.found, again.page.workers()]).toEqual([READY, []]);
    expect(await again.ask()).toBe(ANSWERED);
    expect(elsewhere()).toEqual([]);
  });

  test("A8: a download outlives Cancel and a killed browser, and the card shows the bytes that are left", async () => {
    const host = await startSite({ files: largeModel() });
    const profile = await mkdtemp(join(site.folder, "profile-"));
    const killed = await launchProfile(profile, { args: [LOOPBACK_ONLY] });
    const before = await openTab(killed, host);
    expect(before.found.bytes).toBeGreaterThan(40 * MIB);
    await stallDownload(host, before, 9 * MIB);
    await before.page.evaluate(() => window.site.cancel.abort());
    await eventually(async () => (await before.status()).bytes).toBeLessThan(35 * MIB);
    await stallDownload(host, before, 25 * MIB);
    const session = await killed.browser().newBrowserCDPSession();
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const closed = killed.waitForEvent("close");
    process.kill(processInfo.find(({ type }) => type === "browser").id, "SIGKILL");
    await closed;

    const restarted = await launchProfile(profile, { args: [LOOPBACK_ONLY] });
    onTestFinished(() => restarted.close());
    const tab = await openTab(restarted, host);
    expect(tab.found.bytes).toBeLessThan(20 * MIB);
    expect(await tab.download()).toEqual(READY);
    expectResumed(host);
  });

  test("two tabs share a download, one finishes it for the other, and a removal reaches all", async () => {
    const [host, visitor] = [await startSite({ files: largeModel() }), await newVisitor()];
    const [first, second, idle] = [
      await openTab(visitor, host),
      await openTab(visitor, host),
      await openTab(visitor, host),
    ];
    await stallDownload(host, first, 25 * MIB);
    await second.startDownload();
    await eventually(async () => (await second.status()).progress).toBeGreaterThan(0.38);
    expect(dataRanges(host)).toHaveLength(2);
    await first.page.close();
    await eventually(second.status).toEqual(READY);
    await eventually(idle.status).toEqual(READY);
    expectResumed(host);

    await idle.page.evaluate(() => window.site.adapter.removeModel("/model/"));
    await eventually(second.status).toEqual(first.found);
    await eventually(() => second.page.workers()).toEqual([]);
  });

  test("a full disk is reported, and an evicted model leads back to the download card", async () => {
    const [host, visitor] = [await startSite({ files: largeModel(8 * MIB) }), await newVisitor()];
    const { origin } = host;
    const session = await visitor.newCDPSession(await visitor.newPage());
    // Chromium remembers the room that it found at the first write, which detection makes.
    await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 4 * MIB });
    const tab = await openTab(visitor, host);
    expect((await tab.download()).error).toMatch(/^The model couldn't load: .* space/);
    await session.send("Storage.overrideQuotaForOrigin", { origin });
    expect(await tab.download()).toEqual(READY);

    await tab.page.reload();
    expect(await tab.open()).toEqual(READY);
    await session.send("Storage.clearDataForOrigin", { origin, storageTypes: "indexeddb" });
    host.log.length = 0;
    expect(await tab.ask()).toContain("download it first");
    expect([await tab.status(), host.graphRequests()]).toEqual([tab.found, []]);
  });

  test("a web page or a changed file is never stored; a compressed one is, even after a drop", async () => {
    const [host, visitor] = [await startSite(), await newVisitor()];
    const tab = await openTab(visitor, host);
    host.onGraph({ status: 200, headers: { "Content-Type": "text/html" } });
    expect((await tab.download()).error).toContain("a web page");
    host.onGraph({ headers: { ETag: '"new"' } });
    expect((await tab.download()).error).toContain("changed during the download");
    expect((await openTab(visitor, host)).found).toEqual(tab.found);

    host.log.length = 0;
    host.fault = ({ path }) =>
      model[path] && {
        ...{ ignoreRange: true, body: gzipSync(model[path]), headers: { "Content-Encoding": "gzip" } },
        dropAt: path === GRAPH && host.graphRequests().length === 1 ? 20_000 : undefined,
      };
    expect(await tab.download()).toEqual(READY);
    expect(host.graphRequests()).toHaveLength(2);
  });
});

describe("the worker", () => {
  test.each([
    [DOCUMENT_ISOLATION, true],
    [{}, false],
  ])("with the headers %j, it has threads: %s", async (headers, isolated) => {
    const tab = await openTab(await newVisitor(), await startSite({ headers }));
    expect([await tab.download(), await tab.ask()]).toEqual([READY, ANSWERED]);
    const threads = isolated ? Math.min(await tab.page.evaluate(() => navigator.hardwareConcurrency), 4) : 1;
    expect(await tab.diagnostics()).toContainEqual(expect.objectContaining({ type: "device", threads }));
    expect(tab.page.workers()).toHaveLength(threads);
  });

  test("a return visit starts with the opening cached, and answers after a Stop in prefill", async () => {
    const tab = await openTab(await newVisitor(), await startSite());
    expect(await tab.download()).toEqual(READY);
    const opening = {
      system: "Help the visitor.",
      tools: [{ name: "search", description: "", parameters: {} }],
    };
    await tab.page.evaluate((given) => window.site.provider.warm(given), opening);
    await tab.page.reload();
    await tab.open();
    const usage = await tab.page.evaluate(async (given) => {
      const prompt = { ...given, messages: [{ role: "user", content: "Hello" }] };
      const { provider } = window.site;
      const { usage } = await provider.generate({ ...prompt, signal: new AbortController().signal });
      const long = [{ role: "user", content: "la ".repeat(200) }];
      await provider.generate({ ...prompt, messages: long, signal: AbortSignal.timeout(1) }).catch(() => {});
      return usage;
    }, opening);
    expect(usage.cachedInputTokens).toBeGreaterThan(usage.inputTokens / 2);
    expect(await tab.ask()).toBe(ANSWERED);
  });

  test("one that cannot start, or that throws, gives a clear error, and the next try gets a fresh one", async () => {
    const scripts = {};
    const tab = await openTab(await newVisitor(), await startSite({ scripts }));
    async function downloadWith(path, script) {
      scripts[path] = script;
      const { error } = await tab.download();
      delete scripts[path];
      return error;
    }
    expect(await downloadWith("/worker.js", null)).toContain("could not start");
    expect(await downloadWith("threaded.wasm", null)).toContain("threaded.wasm answered with HTTP 404");
    expect(await downloadWith("threaded.js", null)).toContain("runtime's script");
    expect(await tab.download()).toEqual(READY);
    await tab.page.evaluate(() => window.site.adapter.dispose());
    await eventually(() => tab.page.workers()).toEqual([]);

    await tab.open();
    await tab.ask();
    await tab.page.workers()[0].evaluate(() => {
      self.addEventListener("message", ({ data }) => {
        if (data.type !== "generate") return;
        // A reply must not reach the page ahead of the error.
        self.postMessage = () => {};
        reportError(new RangeError("Out of memory"));
      });
    });
    expect(await tab.ask()).toContain("Out of memory");
    expect(await tab.ask()).toBe(ANSWERED);
  });

  test("a GPU runs under the smallest policy, and losing it ends the step with an error", async () => {
    const worker = workerWith(`
      const { requestDevice } = GPUAdapter.prototype;
      GPUAdapter.prototype.requestDevice = async function (options) {
        return (self.device = await requestDevice.call(this, options));
      };`);
    const host = await startSite({ headers: smallestPolicy(), scripts: { "/own-worker.js": worker } });
    const tab = await openWithOwnWorker(await newVisitor(), host, { device: "webgpu" });
    expect(await tab.download()).toEqual(READY);
    expect(await tab.diagnostics()).toContainEqual(expect.objectContaining({ device: "webgpu" }));
    await tab.page.workers()[0].evaluate(() => self.device.destroy());
    expect(await tab.ask()).toMatch(/GPU|device/i);
    await eventually(() => tab.page.workers()).toEqual([]);
  });
});

describe("the page", () => {
  test("it works in another origin's iframe, with localStorage throwing", async () => {
    const [host, visitor] = [await startSite(), await newVisitor()];
    const outer = await listen((_, response) =>
      response.writeHead(200, { "Content-Type": "text/html" }).end(`<iframe src="${host.origin}"></iframe>`),
    );
    onTestFinished(outer.close);
    await visitor.addInitScript(() =>
      Object.defineProperty(window, "localStorage", {
        get() {
          throw new DOMException("Denied", "SecurityError");
        },
      }),
    );
    const page = await visitor.newPage();
    await page.goto(outer.origin);
    const frame = drive(page.frames()[1]);
    await frame.open();
    expect(await frame.download()).toEqual(READY);
    expect(await frame.ask()).toBe(ANSWERED);
  });

  test("A17: under the smallest policy, a conversation makes no request and stores nothing that was said", async () => {
    const isolation = {
      "Cross-Origin-Opener-Policy": "same-origin",
      "Cross-Origin-Embedder-Policy": "require-corp",
    };
    const host = await startSite({ headers: { ...smallestPolicy(), ...isolation } });
    const visitor = await newVisitor();
    const tab = await openTab(visitor, host);
    const attempts = [];
    // A request that the policy blocks shows only as a message.
    visitor.on(
      "console",
      (message) => /Content.Security.Policy/.test(message.text()) && attempts.push(message.text()),
    );
    expect(await tab.download()).toEqual(READY);

    visitor.on("request", (request) => attempts.push(request.url()));
    expect(await tab.converse("Search for my secret", [TOOL])).toMatchObject(FINISHED);
    expect(attempts).toEqual([]);
    const afterSecret = await tab.storage();
    expect(JSON.stringify([afterSecret, await tab.diagnostics()])).not.toContain("secret");

    // A prompt's cache is numbers, where no text would show. So other words must leave the very same bytes.
    await tab.page.reload();
    await tab.forgetOpenings();
    await tab.open();
    await tab.converse("Nothing of the kind was said here", [TOOL]);
    expect(await tab.storage()).toEqual(afterSecret);
  });
});
