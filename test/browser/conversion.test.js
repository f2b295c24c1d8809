import { expect, test } from "vitest";
import { routeHub } from "../support/site.js";
import {
  ANSWERED,
  eventually,
  newVisitor,
  openTab,
  openWithOwnWorker,
  READY,
  setUpBrowser,
  startSite,
  workerWith,
} from "../support/tabs.js";
import { tinyAdapter, tinyOriginals } from "../support/tiny-originals.js";

setUpBrowser("--enable-unsafe-webgpu");

const storedVariants = async (tab) =>
  (await tab.storage())
    .filter((record) => record.whole && record.source !== "runtime")
    .map(({ variant }) => variant);

test("an adapter and its sharded base are converted once, and that copy runs on both devices", async () => {
  const [host, visitor] = [await startSite({ files: tinyAdapter() }), await newVisitor()];
  host.publish("acme/base", "b".repeat(40), await tinyOriginals({ sharded: true }));
  await routeHub(visitor, host);
  const first = await openTab(visitor, host, { device: "wasm" });
  expect([first.found, host.weightRequests()]).toEqual([{ state: "needs-download" }, []]);
  expect(await first.download()).toEqual(READY);
  expect(await first.ask()).toBe(ANSWERED);
  expect(host.weightRequests()).toHaveLength(3);
  expect(await storedVariants(first)).toEqual(["q8"]);
  await first.page.close();

  host.log.length = 0;
  const again = await openTab(visitor, host, { device: "webgpu" });
  expect([again.found, await again.download(), host.log]).toEqual([READY, READY, []]);
  // A load ends with passes that are checked against each other, and a software GPU is too slow for more.
  const diagnostics = await again.diagnostics();
  expect(diagnostics).toContainEqual({ type: "device", device: "webgpu", dtype: "q8", threads: 1 });
  expect(diagnostics.filter(({ from }) => from === "webgpu" || from === "rewrite")).toEqual([]);
});

test("a tab that dies while converting leaves no half model, and another finishes with no download", async () => {
  const dying = workerWith(`
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
      if (key?.includes("onnx/model_q8.onnx")) self.close();
      return put.call(this, value, key);
    };`);
  const host = await startSite({ files: await tinyOriginals(), scripts: { "/own-worker.js": dying } });
  const visitor = await newVisitor();
  const first = await openWithOwnWorker(visitor, host);
  const started = first.page.waitForEvent("worker");
  await first.startDownload();
  await started;
  await eventually(() => first.page.workers()).toEqual([]);
  await first.page.close();

  host.log.length = 0;
  const [second, idle] = [await openTab(visitor, host), await openTab(visitor, host)];
  expect(JSON.stringify(await second.storage())).toContain("model_q8.onnx_data");
  expect(second.found).toEqual({ state: "needs-download", note: expect.stringContaining("is downloaded") });
  expect(await second.download()).toEqual(READY);
  await eventually(idle.status).toEqual(READY);
  expect(await idle.ask()).toBe(ANSWERED);
  expect([await storedVariants(idle), host.log]).toEqual([["q8"], []]);
});
