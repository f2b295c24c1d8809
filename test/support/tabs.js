import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "./chromium.js";
import { GRAPH, MIB, noise, startModelServer } from "./model-server.js";
import { installPackage, LOOPBACK_ONLY, serveUnbundled, tinyModel } from "./site.js";

export const READY = { state: "ready" };
export const ANSWERED = "answered";
export const FINISHED = { type: "finish" };
export const TOOL = {
  name: "search",
  description: "Search the shop",
  inputSchema: { type: "object", properties: { kind: { enum: ["a", "b"] } }, required: ["kind"] },
  annotations: { readOnlyHint: true },
};

export let site, unbundled, model;
let browser;

/** Installs the package and starts Chromium with `args`, for the tests of one file. */
export function setUpBrowser(...args) {
  beforeAll(async () => {
    [site, model] = await Promise.all([installPackage(), tinyModel()]);
    unbundled = await serveUnbundled(site);
    browser = await launchChromium({ args: [LOOPBACK_ONLY, ...args] });
  });

  afterAll(async () => {
    await browser?.close();
    await site?.remove();
  });
}

export const DATA = `${GRAPH}_data`;

/** The tiny model, with a large file that it declares and never reads. */
export function largeModel(bytes = 40 * MIB) {
  const config = {
    ...JSON.parse(model["config.json"]),
    "transformers.js_config": { use_external_data_format: 1 },
  };
  return { ...model, "config.json": Buffer.from(JSON.stringify(config)), [DATA]: noise(bytes) };
}

/** `scripts` replaces files by the end of their path; null is a 404. */
export async function startSite({ files = { ...model }, headers = {}, scripts = {} } = {}) {
  const host = await startModelServer(files, (request, response) => {
    response.setHeaders(new Headers(headers));
    const script = Object.entries(scripts).find(([path]) => request.url.endsWith(path))?.[1];
    if (script === undefined) return unbundled.serve(request, response);
    response.writeHead(script ? 200 : 404, { "Content-Type": "text/javascript" }).end(script);
  });
  onTestFinished(host.close);
  return host;
}

export async function newVisitor() {
  const context = await browser.newContext();
  onTestFinished(() => context.close());
  return context;
}

export function drive(page) {
  const call =
    (method) =>
    (...args) =>
      page.evaluate(([name, given]) => window.site[name](...given), [method, args]);
  return {
    page,
    ...Object.fromEntries(
      ["open", "download", "ask", "converse", "storage", "forgetOpenings"].map((method) => [
        method,
        call(method),
      ]),
    ),
    startDownload: () => page.evaluate(() => void window.site.download()),
    status: () => page.evaluate(() => window.site.status()),
    diagnostics: () => page.evaluate(() => window.site.diagnostics),
  };
}

export async function openTab(context, host, ...options) {
  const page = await context.newPage();
  await page.goto(host.origin);
  const tab = drive(page);
  return { ...tab, found: await tab.open(...options) };
}

/** A script to serve in place of the package's worker, which runs that and then `code`. */
export const workerWith = (code) =>
  `import "/node_modules/@webmcp-agents/local-agent/dist/worker.js";\n${code}`;

/** Opens a tab whose workers run the script at /own-worker.js. */
export async function openWithOwnWorker(context, host, options) {
  const page = await context.newPage();
  await page.goto(host.origin);
  await page.evaluate(
    (given) => window.site.open({ ...given, worker: () => new Worker("/own-worker.js", { type: "module" }) }),
    options,
  );
  return drive(page);
}

export const eventually = (read) => expect.poll(read, { timeout: 20_000 });
export const dataRanges = (host) =>
  host.log
    .filter(({ method, path }) => method === "GET" && path === DATA)
    .map(({ range }) => Number(/\d+/.exec(range)));

/** Starts a download that stalls at `stallAt` in the large file, and waits for it to get near there. */
export async function stallDownload(host, tab, stallAt) {
  host.fault = ({ path }) => path === DATA && { stallAt };
  await tab.startDownload();
  const withRuntime = 54 * MIB;
  await eventually(async () => (await tab.status()).progress).toBeGreaterThan(
    (0.9 * (stallAt - 2 * MIB)) / withRuntime,
  );
  await eventually(() => dataRanges(host).at(-1) + 16 * MIB).toBeGreaterThan(stallAt);
  host.fault = () => undefined;
}

/** No request went back, and one began near where the stall was. */
export function expectResumed(host) {
  const starts = dataRanges(host);
  expect(starts).toEqual(starts.toSorted((a, b) => a - b));
  expect(starts.some((start) => start > 22 * MIB && start <= 25 * MIB)).toBe(true);
}
