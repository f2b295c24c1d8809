import { expect, test } from "vitest";
import { GRAPH, MIB } from "../support/model-server.js";
import { routeHub } from "../support/site.js";
import {
  ANSWERED,
  DATA,
  expectResumed,
  FINISHED,
  largeModel,
  model,
  newVisitor,
  openTab,
  openWithOwnWorker,
  READY,
  setUpBrowser,
  stallDownload,
  startSite,
  TOOL,
  workerWith,
} from "../support/tabs.js";

setUpBrowser();

/** A listing reads the two configs too, so they are left out. */
const downloads = (host) =>
  host.log
    .filter(({ method, path }) => method === "GET" && !path.endsWith("config.json"))
    .map(({ path }) => path);

test("401 and 403 fail at once and name the file, and a 429 is waited out", async () => {
  const host = await startSite();
  const tab = await openTab(await newVisitor(), host);
  for (const status of [401, 403]) {
    host.log.length = 0;
    host.onGraph({ status });
    expect((await tab.download()).error).toContain(`${GRAPH} answered with HTTP ${status}`);
    expect(host.graphRequests()).toHaveLength(1);
  }

  host.onGraph({ status: 429, headers: { "Retry-After": "3600" } });
  expect((await tab.download()).error).toContain("HTTP 429");

  host.log.length = 0;
  let opensAt;
  host.onGraph(() => {
    opensAt ??= Date.now() + 1900;
    return Date.now() < opensAt && { status: 429, headers: { "Retry-After": "2" } };
  });
  expect(await tab.download()).toEqual(READY);
  expect(host.graphRequests()).toHaveLength(2);
});

test("a file that does not match the hub's SHA-256 is never stored", async () => {
  const [host, visitor] = [await startSite(), await newVisitor()];
  await routeHub(visitor, host);
  const tab = await openTab(visitor, host, { model: "acme/tiny" });
  host.onGraph({ body: Buffer.from(model[GRAPH]).reverse() });
  expect((await tab.download()).error).toContain(
    `${GRAPH} is not the right file: it does not match its SHA-256`,
  );
  expect((await openTab(visitor, host, { model: "acme/tiny" })).found).toEqual(tab.found);

  host.fault = () => undefined;
  expect(await tab.download()).toEqual(READY);
});

test("a download resumes after a reload", async () => {
  const host = await startSite({ files: largeModel() });
  const tab = await openTab(await newVisitor(), host);
  await stallDownload(host, tab, 25 * MIB);
  await tab.page.reload();
  expect((await tab.open()).bytes).toBeLessThan(20 * MIB);
  expect(await tab.download()).toEqual(READY);
  expectResumed(host);
});

test("progress is throttled, and never goes back when a file starts again", async () => {
  const host = await startSite({ files: largeModel(24 * MIB) });
  const tab = await openTab(await newVisitor(), host);
  // Each drop is followed by a pause, in which progress is sampled, and then by the file's first byte.
  const drops = [20 * MIB, 2 * MIB];
  host.fault = ({ method, path }) =>
    method === "GET" && path === DATA && { ignoreRange: true, dropAt: drops.shift() };
  const start = Date.now();
  expect(await tab.download()).toEqual(READY);
  const seconds = (Date.now() - start) / 1000;

  const statuses = await tab.page.evaluate(() => window.site.statuses);
  const progress = statuses.filter(({ state }) => state === "downloading").map((status) => status.progress);
  expect(downloads(host).filter((path) => path === DATA)).toHaveLength(3);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect([progress[0], progress.at(-1)]).toEqual([0, 1]);
  expect(progress.length).toBeGreaterThan(2);
  expect(progress.length).toBeLessThan(25 + 4 * seconds);
});

test.each([
  ["cut short", (size) => size - 1],
  ["overwritten", (size) => size],
])("a stored file that is %s leads back to the download card, for that file alone", async (_, sizeFor) => {
  const host = await startSite();
  const tab = await openTab(await newVisitor(), host);
  expect(await tab.download()).toEqual(READY);
  await tab.page.reload();
  const { length } = model[GRAPH];
  await tab.page.evaluate(([path, size]) => window.site.overwrite(path, size), [GRAPH, sizeFor(length)]);

  host.log.length = 0;
  expect(await tab.open()).toEqual(READY);
  expect(await tab.ask()).toContain(`damaged files (${GRAPH})`);
  expect(await tab.status()).toMatchObject({ state: "needs-download", bytes: length });
  expect(downloads(host)).toEqual([]);
  expect(await tab.download()).toEqual(READY);
  expect(downloads(host)).toEqual([GRAPH]);
  expect(await tab.ask()).toBe(ANSWERED);
});

test("too little space is reported with the figures, before any file is fetched", async () => {
  const worker = workerWith("navigator.storage.estimate = async () => ({ quota: 9e6, usage: 4e6 });");
  const host = await startSite({ files: largeModel(8 * MIB), scripts: { "/own-worker.js": worker } });
  const tab = await openWithOwnWorker(await newVisitor(), host);
  expect((await tab.download()).error).toMatch(/too little space: it needs [\d.]+ MB, and 5 MB is free/);
  expect(downloads(host)).toEqual([]);
});

test("a model too large for the device's memory is unavailable before its download", async () => {
  const [host, visitor] = [await startSite(), await newVisitor()];
  await visitor.addInitScript(() => Object.defineProperty(navigator, "deviceMemory", { value: 0.25 }));
  host.fault = ({ path }) =>
    path === GRAPH && {
      headers: { "Content-Length": 200e6, "Content-Range": "bytes 0-199999999/200000000" },
    };
  const tab = await openTab(visitor, host);
  expect(tab.found).toEqual({
    state: "unavailable",
    reason: expect.stringMatching(/too large.* 72\d MB of memory.* 201 MB/),
  });
  expect(await tab.download()).toEqual(tab.found);
  expect([host.graphRequests(), tab.page.workers()]).toEqual([[], []]);
});

test("a return visit needs the network only for the site's scripts, and then answers offline", async () => {
  const scripts = {};
  const [host, visitor] = [await startSite({ scripts }), await newVisitor()];
  const first = await openTab(visitor, host);
  expect(await first.download()).toEqual(READY);
  await first.page.close();

  scripts[".wasm"] = null;
  host.log.length = 0;
  const tab = await openTab(visitor, host);
  expect([tab.found, await tab.download(), host.log]).toEqual([READY, READY, []]);
  await visitor.setOffline(true);
  host.close();
  expect(await tab.converse("Search for a", [TOOL])).toMatchObject(FINISHED);
  expect(await tab.ask()).toBe(ANSWERED);
});
