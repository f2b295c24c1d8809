import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createFirefox } from "../support/firefox.js";
import { GRAPH, startModelServer } from "../support/model-server.js";
import { installPackage, ISOLATION, serveUnbundled, tinyModel } from "../support/site.js";
import { ANSWERED, FINISHED, READY, TOOL } from "../support/tabs.js";
import { tinyOriginals } from "../support/tiny-originals.js";

let site, unbundled;

beforeAll(async () => {
  site = await installPackage();
  unbundled = await serveUnbundled(site);
  await appendFile(join(site.folder, "index.html"), '<script type="module" src="/orders.js"></script>');
});

afterAll(() => site?.remove());

async function visit(files, headers = {}) {
  const firefox = createFirefox();
  const serve = (request, response) => unbundled.serve(request, response.setHeaders(new Headers(headers)));
  const host = await startModelServer(files, firefox.serving(serve));
  onTestFinished(() => firefox.close().then(host.close));
  await firefox.visit(host.origin);
  const call = (...order) => firefox.evaluate((name, ...args) => window.site[name](...args), ...order);
  const diagnostics = () => firefox.evaluate(() => window.site.diagnostics);
  return { firefox, host, call, diagnostics };
}

test("Firefox resumes a download, answers, keeps the model over a restart, and removes it", async () => {
  const { firefox, host, call, diagnostics } = await visit(await tinyModel());
  host.onGraph({ dropAt: 20_000 }, 1);
  const offer = await call("open");
  expect(offer).toEqual({ state: "needs-download", bytes: expect.any(Number) });
  expect(await call("download")).toEqual(READY);
  expect(host.graphRequests()).toHaveLength(2);
  expect(await call("converse", "Search for a", [TOOL])).toMatchObject(FINISHED);
  expect((await diagnostics()).filter(({ type }) => type === "fallback")).toEqual([]);
  expect(await firefox.evaluate(() => localStorage.length)).toBe(0);

  // Firefox is ended before it has written `localStorage` to disk, so the status may have a note about that.
  await firefox.visit(host.origin);
  host.log.length = 0;
  expect(await call("open")).toMatchObject(READY);
  expect([await call("ask"), host.log]).toEqual([ANSWERED, []]);

  await firefox.evaluate(() => window.site.adapter.removeModel("/model/"));
  expect(await call("status")).toEqual(offer);
  expect(JSON.stringify(await call("storage"))).not.toContain(GRAPH);
});

test("Firefox converts safetensors, and runs them on threads in an isolated page", async () => {
  const { firefox, call, diagnostics } = await visit(await tinyOriginals(), ISOLATION);
  await call("open", { device: "wasm" });
  expect([await call("download"), await call("ask")]).toEqual([READY, ANSWERED]);
  const threads = await firefox.evaluate(() => Math.min(navigator.hardwareConcurrency, 4));
  expect(await diagnostics()).toContainEqual({ type: "device", device: "wasm", dtype: "q8", threads });
});
