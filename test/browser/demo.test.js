import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createServer } from "vite";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchProfile } from "../support/chromium";
import { controlsOf } from "../support/element-site";

// One visitor's story on the real model, so each test carries on from the one before.

let server, profile, browser, page, origin;
let modelFilesBlocked = false;
let pageLoads = 0;
const modelRequests = [];
const foreignRequests = [];
const pageErrors = [];

/** On the server, where the worker's requests are seen as well as the page's. */
const watchModelFiles = {
  name: "watch-model-files",
  enforce: "pre",
  configureServer({ middlewares }) {
    middlewares.use("/models", (request, response, next) => {
      modelRequests.push(`${request.method} ${request.originalUrl}`);
      if (modelFilesBlocked) response.destroy();
      else next();
    });
  },
};

beforeAll(async () => {
  server = await createServer({
    root: "demo",
    cacheDir: "../.cache/vite-demo",
    logLevel: "error",
    plugins: [watchModelFiles],
    // As on a first run, when Vite reloads the page for any dependency that its scan missed.
    optimizeDeps: { force: true },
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
  page.on("request", (request) => request.isNavigationRequest() && pageLoads++);
  await page.goto(origin);
});

afterAll(async () => {
  await browser?.close();
  await server?.close();
  if (profile) await rm(profile, { recursive: true });
});

const weightRequests = () => modelRequests.filter((request) => /^GET .*\.onnx/.test(request));
const button = (name) => page.getByRole("button", { name, exact: true });

const part = (name) => controlsOf(page).part(name);
const send = (text) => controlsOf(page).send(text);

async function expectReady() {
  await page.locator("[data-state=ready], [data-state=error], [data-state=unavailable]").waitFor();
  expect(await part("panel").innerText()).toContain("On this device");
}

async function expectReply() {
  await button("Stop").waitFor({ state: "hidden" });
  expect(await part("error").allInnerTexts()).toEqual([]);
  const reply = await page.locator(".exchange:last-child [part~=assistant]").allInnerTexts();
  expect(reply.at(-1)).toMatch(/\S/);
  return reply.at(-1);
}

async function ask(text) {
  await send(text);
  return expectReply();
}

async function follow(suggestion) {
  await button(suggestion).click();
  return expectReply();
}

/** Leaves the open page as it is, since the model is told which one that is. */
const shopState = () =>
  page.evaluate(() => ({
    cart: JSON.parse(localStorage.getItem("afterglow-cart") ?? "[]"),
    currency: document.querySelector("#currency").value,
    theme: document.documentElement.dataset.theme,
  }));

const GREEN_GLOBE = { product: "globe", color: "green", quantity: 1 };

test("the page is isolated, and offers the tuned model without starting its download (A7, A16)", async () => {
  await button(/^Download \(\d+ MB\)$/).waitFor();
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  const offered = await part("setup").getByRole("option").allTextContents();
  expect(offered.map((text) => text.split("·")[0].trim())).toEqual([
    "Tuned for this shop",
    "Page model, untuned",
    "Qwen3 0.6B",
  ]);
  expect(weightRequests()).toEqual([]);
});

test("model files are served in ranges, with a validator, and a missing one is a 404", async () => {
  const folder = new URL(await page.getByLabel("Model").inputValue(), origin);
  const range = await fetch(`${folder}config.json`, { headers: { Range: "bytes=1-4" } });
  expect([range.status, (await range.text()).length, range.headers.has("ETag")]).toEqual([206, 4, true]);
  expect((await fetch(`${folder}missing`, { headers: { Accept: "text/html" } })).status).toBe(404);
});

test("after Download, the suggestions put a green globe in the cart", async () => {
  await button(/^Download/).click();
  await expectReady();
  expect(weightRequests()).not.toEqual([]);
  await follow("Open the globe lamp");
  expect(await page.locator("h1").textContent()).toBe("Globe lamp");
  await follow("Make it green");
  expect(await button("green").getAttribute("aria-pressed")).toBe("true");
  await follow("Add it to my cart");
  expect(await shopState()).toEqual({ cart: [GREEN_GLOBE], currency: "USD", theme: "light" });
  expect(pageLoads).toBe(1);
});

test("thanks and a question change nothing", async () => {
  const before = await shopState();
  await ask("thanks!");
  expect(await ask("Can I return the desk lamp?")).toContain("30");
  expect(await shopState()).toEqual(before);
});

test("settings are changed in Spanish and in English", async () => {
  await ask("ponlo en modo oscuro");
  await ask("show prices in euros");
  expect(await shopState()).toEqual({ cart: [GREEN_GLOBE], currency: "EUR", theme: "dark" });
});

test("a reload keeps the cart and the chat, and needs neither a click nor the model's files (A9)", async () => {
  modelFilesBlocked = true;
  await page.reload();
  await expectReady();
  expect(await part("user").last().innerText()).toBe("show prices in euros");
  await button("Cart 1").click();
  expect(await page.getByLabel("Color of green Globe lamp").inputValue()).toBe("green");
});

test("the cart is changed by hand and by the assistant", async () => {
  await button("One more green Globe lamp").click();
  await page.getByLabel("Color of green Globe lamp").selectOption("red");
  expect((await shopState()).cart).toEqual([{ product: "globe", color: "red", quantity: 2 }]);
  await ask("make it 3");
  expect((await shopState()).cart).toEqual([{ product: "globe", color: "red", quantity: 3 }]);
});

test("checking out works from another page, and waits for approval", async () => {
  await button("Afterglow").click();
  await send("check out please");
  await page.getByRole("group", { name: "Needs your OK Check out and pay" }).waitFor();
  expect(await page.locator(".stakes:visible").textContent()).toContain("3 red Globe lamps ($180)");
  expect((await shopState()).cart).toHaveLength(1);
  await button("Allow").click();
  await expectReply();
  expect(await page.locator("#page").textContent()).toContain("Your order is being packed");
  expect((await shopState()).cart).toEqual([]);
});

test("nothing went to another origin, and the page threw nothing (A17)", () => {
  expect(foreignRequests).toEqual([]);
  expect(pageErrors).toEqual([]);
});
