import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createServer } from "vite";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { launchProfile } from "../support/chromium";

// One visitor's story on the real model, so each test carries on from the one before.

let server, profile, browser, page, origin;
let modelFilesBlocked = false;
const modelRequests = [];
const foreignRequests = [];
const pageErrors = [];

/** On the server, where the worker's requests are seen as well as the page's. */
const watchModelFiles = {
  name: "watch-model-files",
  enforce: "pre",
  configureServer({ middlewares }) {
    middlewares.use("/models", (request, response, next) => {
      modelRequests.push(`${request.method} ${request.url}`);
      if (modelFilesBlocked) response.destroy();
      else next();
    });
  },
};

beforeAll(async () => {
  vi.stubEnv("DEMO_MODEL", "local");
  server = await createServer({
    root: "demo",
    cacheDir: "../.cache/vite-demo",
    logLevel: "error",
    plugins: [watchModelFiles],
    // A saved file must not reload the page. `watch: null` is lost in the merge with the demo's config.
    server: { port: 0, watch: { ignored: ["**"] } },
  });
  await server.listen();
  origin = server.resolvedUrls.local[0];

  profile = await mkdtemp(join(tmpdir(), "local-agent-demo-"));
  browser = await launchProfile(profile);
  browser.on("request", (request) => {
    if (/^http/.test(request.url()) && !request.url().startsWith(origin)) foreignRequests.push(request.url());
  });
  page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => pageErrors.push(error));
  await page.goto(origin);
});

afterAll(async () => {
  await browser?.close();
  await server?.close();
  if (profile) await rm(profile, { recursive: true });
});

const weightRequests = () => modelRequests.filter((request) => /^GET .*\.onnx/.test(request));
const button = (name) => page.getByRole("button", { name, exact: true });

async function expectReady() {
  await page.locator("#chat:is([data-state=ready], [data-state=error], [data-state=unavailable])").waitFor();
  expect(await page.locator("#model-card").innerText()).toContain("Ready");
}

async function ask(text) {
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await button("Send").click();
  await button("Stop").waitFor({ state: "hidden" });
  expect(await page.locator("#run-error-text").textContent()).toBe("");
  // Each step is a message of its own.
  const reply = page.locator("#log > .assistant:not(:has(~ .user))");
  return {
    calls: await reply.locator(".call code").allTextContents(),
    answer: (await reply.last().locator("> p:last-child").allTextContents()).join(""),
  };
}

async function expectMainJob() {
  expect(await page.getByLabel("Currency").inputValue()).toBe("USD");
  expect(await ask("switch me to euros")).toEqual({
    calls: ['set_currency(currency: "EUR")'],
    answer: expect.stringMatching(/eur|€/i),
  });
  expect(await page.locator(".price").first().textContent()).toBe("€72");
  expect(await ask("Hello!")).toEqual({ calls: [], answer: expect.stringMatching(/\w/) });
}

test("the page is isolated, and offers the download without starting it (A7, A16)", async () => {
  await button("Download").waitFor();
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  expect(await page.locator("#status").textContent()).toMatch(/\d+ MB/);
  expect(await page.locator("#notice").textContent()).toContain("SmolLM2-360M");
  expect(weightRequests()).toEqual([]);
});

test("model files are served in ranges, with a validator, and a missing one is a 404", async () => {
  const folder = `${origin}models/SmolLM2-360M-Instruct/`;
  const part = await fetch(`${folder}config.json`, { headers: { Range: "bytes=1-4" } });
  expect([part.status, (await part.text()).length, part.headers.has("ETag")]).toEqual([206, 4, true]);
  expect((await fetch(`${folder}missing`, { headers: { Accept: "text/html" } })).status).toBe(404);
});

test("after Download, a request calls the tool and a greeting does not", async () => {
  await button("Download").click();
  await expectReady();
  expect(weightRequests()).not.toEqual([]);
  await expectMainJob();
});

test("after a reload with model files blocked, it does both again with no click (A9)", async () => {
  modelFilesBlocked = true;
  await page.reload();
  await expectReady();
  await expectMainJob();
});

test("nothing went to another origin, and the page threw nothing (A17)", () => {
  expect(foreignRequests).toEqual([]);
  expect(pageErrors).toEqual([]);
});
