import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../support/chromium.js";
import { startModelServer } from "../support/model-server.js";
import { installPackage, LOOPBACK_ONLY, serveUnbundled, tinyModel } from "../support/site.js";

const LOOP = /\/loop-|minisearch|json-schema/;

let site, unbundled, browser;

beforeAll(async () => {
  site = await installPackage();
  unbundled = await serveUnbundled(site);
  browser = await launchChromium({ args: [LOOPBACK_ONLY] });
});

afterAll(async () => {
  await browser?.close();
  await site?.remove();
});

/** A page that has finished detection. The server answers 404 for whatever matches `missing`. */
async function visit() {
  const visitor = { requests: [], missing: undefined };
  const host = await startModelServer(await tinyModel(), (request, response) => {
    visitor.requests.push(request.url);
    if (visitor.missing?.test(request.url)) response.writeHead(404).end();
    else unbundled.serve(request, response);
  });
  const page = await browser.newPage();
  onTestFinished(() => page.close().then(host.close));
  await page.goto(host.origin);
  await page.evaluate(() => window.site.open());
  return Object.assign(visitor, {
    page,
    download: () => page.evaluate(() => window.site.download()),
    ask: () => page.evaluate(() => window.site.ask()),
  });
}

test("the loop is fetched with the model and no sooner, so a first message needs no network", async () => {
  const visitor = await visit();
  expect(visitor.requests.filter((url) => LOOP.test(url))).toEqual([]);
  await visitor.download();
  expect(visitor.requests.filter((url) => LOOP.test(url))).toHaveLength(3);
  visitor.missing = /./;
  expect(await visitor.ask()).toBe("answered");
});

test("B3: a loop that cannot be fetched ends the run with an error, and is fetched again", async () => {
  const visitor = await visit();
  visitor.missing = LOOP;
  expect(await visitor.download()).toEqual({ state: "ready" });
  expect(await visitor.ask()).toContain("reload the page");
  visitor.missing = undefined;
  // Older versions of Chromium may remember a failed import until the page is reloaded.
  const retries = parseInt(browser.version()) >= 156;
  expect(await visitor.ask()).toMatch(retries ? /^answered$/ : /^answered$|reload the page/);
});

test.each([
  [/worker\.js/, "`worker`"],
  [/\.wasm/, "`runtimeUrl`"],
])("a site that lacks %s is told of %s", async (missing, option) => {
  const visitor = Object.assign(await visit(), { missing });
  expect(await visitor.download()).toEqual({ state: "error", error: expect.stringContaining(option) });
});

test("200 messages leave the page's heap flat", async () => {
  const { page, download } = await visit();
  await download();
  const devTools = await page.context().newCDPSession(page);

  async function heapAfter(messages) {
    await page.evaluate(async (count) => {
      for (let sent = 0; sent < count; sent++) {
        const outcome = await window.site.ask();
        if (outcome !== "answered") throw new Error(outcome);
      }
      window.site.diagnostics.length = 0;
    }, messages);
    await devTools.send("HeapProfiler.collectGarbage");
    return (await devTools.send("Runtime.getHeapUsage")).usedSize;
  }

  // The heap also holds compiled code, which grows while the first messages warm it up.
  const before = await heapAfter(100);
  const after = await heapAfter(200);

  expect(after - before).toBeLessThan(250_000);
});
