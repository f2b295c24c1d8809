import { join } from "node:path";
import { build, createLogger, createServer, preview } from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../support/chromium.js";
import { expectPageAdapter } from "../support/page-adapter.js";
import { installPackage, ISOLATION, LOOPBACK_ONLY } from "../support/site.js";
import { writeTinyModel } from "../support/tiny-model.js";

const DOCUMENTED = { optimizeDeps: { exclude: ["@webmcp-agents/local-agent"] }, worker: { format: "es" } };

const SERVERS = {
  dev: async (config) => (await createServer(config)).listen(),
  build: (config) => build(config).then(() => preview(config)),
};

let site, browser;

beforeAll(async () => {
  site = await installPackage();
  await writeTinyModel(join(site.folder, "public/model"));
  browser = await launchChromium({ args: [LOOPBACK_ONLY] });
});

afterAll(async () => {
  await browser?.close();
  await site?.remove();
});

test.each([
  ["dev", DOCUMENTED],
  ["build", DOCUMENTED],
])("A16: Vite %s with %j answers, all from the site's own origin", async (mode, settings) => {
  const warnings = [];
  const customLogger = { ...createLogger("silent"), warn: (message) => warnings.push(message) };
  const address = { host: "127.0.0.1", port: 0, headers: ISOLATION };
  const config = {
    ...settings,
    root: site.folder,
    configFile: false,
    logLevel: "warn",
    customLogger,
    server: address,
    preview: address,
  };
  const server = await SERVERS[mode](config);
  onTestFinished(() => server.close());
  const [url] = server.resolvedUrls.local;

  const visitor = await browser.newContext();
  onTestFinished(() => visitor.close());
  const page = await visitor.newPage();
  const requests = [];
  visitor.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  const outcome = await page.evaluate(async () => [
    (await window.site.open()).state,
    await window.site.download(),
    await window.site.ask(),
  ]);
  expect(outcome).toEqual(["needs-download", { state: "ready" }, "answered"]);
  expect(requests.filter((request) => !request.startsWith(url))).toEqual([]);
  await expectPageAdapter(visitor, url);
  expect(warnings).toEqual([]);
});
