import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import {
  ANSWERED,
  drive,
  FINISHED,
  newVisitor,
  READY,
  setUpBrowser,
  startSite,
  TOOL,
} from "../support/tabs.js";

setUpBrowser();

/**
 * Chromium's IndexedDB after a build of commit ebf2202 had downloaded the tiny model from the hub, as acme/tiny,
 * and answered with it. Only the runtime's binary is left out. Visitors keep such records, so never rebuild it.
 */
const LAYOUT_1 = new URL("stored-layout-1.json.gz", import.meta.url);

test("A9: a model stored in layout 1 opens whole and answers, with no download", async () => {
  const [host, visitor] = [await startSite(), await newVisitor()];
  const elsewhere = [];
  visitor.on("request", (request) => request.url().startsWith(host.origin) || elsewhere.push(request.url()));
  const page = await visitor.newPage();
  await page.goto(host.origin);
  const stored = JSON.parse(gunzipSync(await readFile(LAYOUT_1)));
  await page.evaluate((database) => window.site.restore(database), stored);

  const tab = drive(page);
  expect(await tab.open({ model: "acme/tiny" })).toEqual(READY);
  expect(await tab.ask()).toBe(ANSWERED);
  expect(await tab.converse("Search for a", [TOOL])).toMatchObject(FINISHED);
  expect((await tab.diagnostics()).filter(({ type }) => type === "fallback")).toEqual([]);
  const statuses = await page.evaluate(() => window.site.statuses.map(({ state }) => state));
  expect(new Set(statuses)).toEqual(new Set(["loading", "ready"]));
  expect([elsewhere, host.log]).toEqual([[], []]);
});
