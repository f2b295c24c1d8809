import { expect, test } from "vitest";
import { GRAPH } from "../support/model-server.js";
import {
  ANSWERED,
  eventually,
  model,
  newVisitor,
  openTab,
  openWithOwnWorker,
  READY,
  setUpBrowser,
  startSite,
  TOOL,
  workerWith,
} from "../support/tabs.js";

setUpBrowser();

const HALF_GRAPH = "onnx/model_q4f16.onnx";

const siteWithWorker = (code) => startSite({ scripts: { "/own-worker.js": workerWith(code) } });
const expectNoWorker = (tab) => eventually(() => tab.page.workers()).toEqual([]);

/** The page is shown a GPU, which the worker then cannot get: this browser runs without WebGPU. */
async function visitorWithFailingGpu(features) {
  const visitor = await newVisitor();
  await visitor.addInitScript((names) => {
    const limits = { maxBufferSize: 2 ** 30, maxStorageBufferBindingSize: 2 ** 30 };
    const adapter = { features: new Set(names), info: { isFallbackAdapter: false }, limits };
    Object.defineProperty(navigator, "gpu", { value: { requestAdapter: async () => adapter } });
  }, features);
  return visitor;
}

test("A15: a worker that hangs ends the step at its limit, and is replaced", async () => {
  const tab = await openTab(await newVisitor(), await startSite(), {}, { stepTimeoutMs: 4000 });
  expect(await tab.download()).toEqual(READY);
  await tab.page.workers()[0].evaluate(() => {
    self.addEventListener("message", ({ data }) => {
      while (data.type === "generate");
    });
  });
  expect(await tab.ask()).toContain("took too long");
  await expectNoWorker(tab);
  expect(await tab.ask()).toBe(ANSWERED);
});

test("A12: a worker that keeps crashing is started three times, and no more", async () => {
  const host = await siteWithWorker(`addEventListener("message", ({ data }) => {
    if (data.type === "generate") throw new RangeError("Out of memory");
  });
  // A reply must not reach the page ahead of the error.
  const { postMessage } = self;
  self.postMessage = (reply) => reply.type === "token" || reply.result?.usage || postMessage(reply);`);
  const tab = await openWithOwnWorker(await newVisitor(), host);
  let started = 0;
  tab.page.on("worker", () => started++);
  expect(await tab.download()).toEqual(READY);
  for (let crash = 0; crash < 2; crash++) expect(await tab.ask()).toContain("Out of memory");
  const lastWords = await tab.page.evaluate(async () => {
    let text = "";
    await window.site.reply("Hello", []).forEach(({ delta = "" }) => (text += delta));
    return text;
  });
  expect(lastWords).toMatch(/can't run on this device: .*Out of memory/);
  expect(await tab.ask()).not.toBe(ANSWERED);
  expect(await tab.download()).toEqual({
    state: "unavailable",
    reason: expect.stringContaining("Out of memory"),
  });
  expect(started).toBe(3);
  await expectNoWorker(tab);
});

test("a GPU that fails gives way to WASM, on the same file and with the rewritten graph", async () => {
  const [host, visitor] = [await startSite(), await visitorWithFailingGpu([])];
  await visitor.addInitScript(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message) {
      if (message.type === "generate") window.lastSetup = message.setup;
      postMessage.call(this, message);
    };
  });
  const tab = await openTab(visitor, host);
  expect(await tab.download()).toEqual(READY);
  expect(await tab.ask()).toBe(ANSWERED);
  const diagnostics = await tab.diagnostics();
  expect(diagnostics).toContainEqual(expect.objectContaining({ type: "fallback", from: "webgpu" }));
  expect(diagnostics.findLast(({ type }) => type === "device").device).toBe("wasm");
  expect(await tab.page.evaluate(() => window.lastSetup)).toMatchObject({ device: "wasm", rewrite: true });
  expect(host.graphRequests()).toHaveLength(1);
});

test("a GPU that fails asks for consent again where the next way needs another file", async () => {
  const host = await startSite({ files: { ...model, [HALF_GRAPH]: model[GRAPH] } });
  const tab = await openTab(await visitorWithFailingGpu(["shader-f16"]), host);
  await tab.download();
  await eventually(tab.status).toMatchObject({
    state: "needs-download",
    note: expect.stringContaining("GPU failed"),
  });
  expect(host.graphRequests()).toEqual([]);
  expect(await tab.download()).toEqual(READY);
  expect(await tab.ask()).toBe(ANSWERED);
});

test("selectModel ends the worker, and the first model is still stored", async () => {
  const host = await startSite();
  const tab = await openTab(await newVisitor(), host, { models: ["/model/", "acme/tiny"] });
  const select = (id) => tab.page.evaluate((chosen) => window.site.adapter.selectModel(chosen), id);
  expect(await tab.download()).toEqual(READY);
  expect(tab.page.workers()).toHaveLength(1);
  await select("acme/tiny");
  await expectNoWorker(tab);
  expect(await tab.status()).toEqual({ state: "needs-download" });
  await select("/model/");
  expect(await tab.ask()).toBe(ANSWERED);
  expect(host.graphRequests()).toHaveLength(1);
});

test("two adapters on one page share a download, and one answers on after the other is disposed", async () => {
  const host = await startSite();
  const tab = await openTab(await newVisitor(), host);
  const outcome = await tab.page.evaluate(async () => {
    const [first, second] = [window.site, { ...window.site }];
    await second.open();
    const downloaded = await Promise.all([first.download(), second.download()]);
    const together = await Promise.all([first.ask(), second.ask()]);
    const underWay = first.ask();
    second.adapter.dispose();
    return [...downloaded, ...together, await underWay];
  });
  expect(outcome).toEqual([READY, READY, ANSWERED, ANSWERED, ANSWERED]);
  expect(host.graphRequests()).toHaveLength(1);
  await eventually(() => tab.page.workers()).toHaveLength(1);
});

test("200 messages leave the worker's WASM memory flat", async () => {
  const host = await siteWithWorker(`
    self.memories = [];
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (code, imports) => {
      const result = await instantiate(code, imports);
      const members = [(result.instance ?? result).exports, ...Object.values(imports)].flatMap(Object.values);
      memories.push(...members.filter((member) => member instanceof WebAssembly.Memory));
      return result;
    };`);
  const tab = await openWithOwnWorker(await newVisitor(), host);
  expect(await tab.download()).toEqual(READY);
  const [worker] = tab.page.workers();
  async function heapsAfter(from, to) {
    for (let at = from; at < to; at++) {
      const text = `Search for ${String(at).padStart(3, "0")}`;
      expect(await tab.ask(text, at % 20 ? [] : [TOOL])).toBe(ANSWERED);
    }
    return worker.evaluate(() => self.memories.map(({ buffer }) => buffer.byteLength));
  }
  const settled = await heapsAfter(0, 50);
  expect(settled).not.toEqual([]);
  expect(await heapsAfter(50, 200)).toEqual(settled);
});

test("a tab that the load kills is not warmed on the next visit, and one that was only left is", async () => {
  const host = await siteWithWorker(`addEventListener("message", ({ data }) => {
    if (data.type === "load") self.postMessage = () => {};
  });`);
  const visitor = await newVisitor();
  await (await openTab(visitor, host)).download();
  const warm = ({ page }) => page.evaluate(() => void window.site.adapter.warm({ tools: [] }));
  async function startLoading() {
    const tab = await openWithOwnWorker(visitor, host);
    await Promise.all([tab.page.waitForEvent("worker"), warm(tab)]);
    return tab.page;
  }

  const left = await startLoading();
  expect((await openTab(visitor, host)).found).toEqual(READY);
  await left.goto("about:blank");
  expect((await openTab(visitor, host)).found).toEqual(READY);

  const dying = await startLoading();
  // A mark takes a moment to reach the browser's own process.
  await eventually((await openTab(visitor, host)).storage).toContainEqual({
    [`local-agent:working ${host.folder}`]: "true",
  });
  const devTools = await visitor.newCDPSession(dying);
  devTools.send("Page.crash").catch(() => undefined);
  await dying.waitForEvent("crash");
  await dying.close();

  const next = await openTab(visitor, host);
  expect(next.found).toEqual({ ...READY, note: expect.stringContaining("the page closed") });
  await next.page.evaluate(() => window.site.adapter.warm({ tools: [] }));
  expect(next.page.workers()).toEqual([]);
  expect(await next.ask()).toBe(ANSWERED);
  expect((await openTab(visitor, host)).found).toEqual(READY);
});
