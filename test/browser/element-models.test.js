import axe from "axe-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchChromium } from "../support/chromium.js";
import { ADD, FIND, MODELS, PHONE } from "../support/element-scenes.js";
import { call, serveElement, soon } from "../support/element-site.js";

let site, browser;
beforeAll(
  async () =>
    void ([site, browser] = await Promise.all([serveElement(), launchChromium({ program: "shell" })])),
);
afterAll(() => (site?.close(), browser?.close()));

const opened = (...providers) => site.visit(browser, { providers, html: { attributes: "open" } });
const WAITING = { availability: { state: "needs-download", bytes: 1_250_000_000 }, models: MODELS };

test("by default it offers the page model with its size, and fetches none of it", async () => {
  const { button, page, requests } = await site.visit(browser, {
    providers: null,
    html: { attributes: "open" },
  });
  expect(await button(/^Download/).innerText()).toMatch(/^Download \(7\d\d MB\)$/);
  expect(page.workers()).toEqual([]);
  expect(requests.filter((url) => /worker|wasm|safetensors/.test(url))).toEqual([]);
});

test("A7, A8: a draft waits through consent, Cancel, a failure, Retry and progress", async () => {
  const { page, part, button, box, focused } = await opened(WAITING);
  await box.fill("Hello");
  await box.press("Enter");
  expect(await focused()).toBe("setup");
  expect(await page.evaluate(() => window.download)).toBeUndefined();

  await button("Download (1.3 GB)").click();
  await button("Cancel").click();
  expect(await page.evaluate(() => window.download.signal.aborted)).toBe(true);
  await button("Download (1.3 GB)").click();
  await page.evaluate(() => window.download.fail(new Error("The disk is full.")));
  expect(await part("setup").getByRole("alert").innerText()).toContain("The disk is full.");
  await button("Retry").click();

  const report = (...args) => page.evaluate((args) => window.download.report(...args), args);
  const shown = new Set();
  for (const [progress, stage] of [
    [0.4, "fetching"],
    [0.4, "retrying"],
    [0.8, "converting"],
    [1, "starting"],
  ]) {
    await report(progress, stage);
    shown.add(await part("setup").getByRole("status").innerText());
  }
  expect(shown.size).toBe(4);
  expect(await part("setup").innerText()).toContain("99%");
  await page.evaluate(() => window.download.finish());
  await part("setup").waitFor({ state: "detached" });
  expect(await focused()).toBe("Message");
  expect(await box.inputValue()).toBe("Hello");
});

test("A10: the picker changes the offer, and a model is removed only after a second question", async () => {
  const { page, part, button } = await opened(WAITING);
  await part("setup").getByLabel("Model").selectOption("Small · 365 MB");
  await button("Download (365 MB)").waitFor();
  await button("Settings").click();
  const stored = () =>
    page.evaluate(() => window.agent.adapter.models().filter(({ cached }) => cached).length);
  await button("Remove from this device").dblclick();
  expect(await stored()).toBe(1);
  await button("Remove").click();
  await soon(stored).toBe(0);
  await part("panel").getByRole("radio", { name: /Large/ }).click();
  await button("Back to the chat").click();
  await button("Download (1.3 GB)").waitFor();
});

test("a download goes on when the visitor turns the page, unless they cancelled it", async () => {
  const { page, part, button, origin } = await opened(WAITING);
  await button(/^Download/).click();
  await button("Close the assistant").click();
  await page.goto(`${origin}/other`);
  expect(await part("notice").innerText()).toBe("Downloading…");
  await part("launcher").click();
  await button("Cancel").click();
  await page.goto(origin);
  await button(/^Download/).waitFor();
  expect(await page.evaluate(() => window.download)).toBeUndefined();
});

const remount = (page) => page.evaluate(() => document.querySelector("main").append(window.agent));
const isDownloading = (page) => page.evaluate(() => window.download?.signal.aborted === false);

test("a download goes on when the element is mounted again, unless it was cancelled", async () => {
  const { page, button } = await opened(WAITING);
  await button(/^Download/).click();
  await remount(page);
  await soon(() => isDownloading(page)).toBe(true);
  await button("Cancel").click();
  await remount(page);
  await button(/^Download/).waitFor();
  expect(await isDownloading(page)).toBe(false);
});

test("a download waits out an adapter with another model, and the draft stays", async () => {
  const { page, button, box } = await opened(WAITING);
  await box.fill("Hello");
  await button("Download (1.3 GB)").click();
  await page.evaluate(() => {
    window.lent = window.agent.adapter;
    window.agent.adapter = undefined;
  });
  await button(/^Download \(7\d\d MB/).waitFor();
  expect(page.workers()).toEqual([]);
  await page.evaluate(() => void (window.agent.adapter = window.lent));
  await soon(() => isDownloading(page)).toBe(true);
  expect(await box.inputValue()).toBe("Hello");
});

test.each([
  ["goes on", false],
  ["stays cancelled if another page cancelled it", true],
])("back from the back/forward cache, a download %s", async (_, cancelled) => {
  const { page, button } = await opened(WAITING);
  await button(/^Download/).click();
  await page.evaluate((cancelled) => {
    dispatchEvent(new PageTransitionEvent("pagehide", { persisted: true }));
    if (cancelled) sessionStorage.removeItem("local-agent:download");
    dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
  }, cancelled);
  await button(cancelled ? /^Download/ : "Cancel").waitFor();
  expect(await isDownloading(page)).toBe(!cancelled);
});

test("the model that the visitor picked is the one on the next page", async () => {
  const attributes = 'open model="acme/first" models="acme/second"';
  const { page, part } = await site.visit(browser, { providers: null, html: { attributes } });
  const picker = part("setup").getByLabel("Model");
  await picker.selectOption("acme/second");
  await soon(() => page.evaluate(() => localStorage.length)).toBe(1);
  await page.reload();
  expect(await picker.inputValue()).toBe("acme/second");
  expect(await picker.getByRole("option").count()).toBe(2);
});

test("where nothing can run it gives the last resort's reason, and no message box", async () => {
  const refusing = (id, reason) => ({ id, availability: { state: "unavailable", reason } });
  const { part, box } = await opened(
    refusing("first", "No built-in model."),
    refusing("last", "Too little memory."),
  );
  expect(await part("setup").getByRole("alert").innerText()).toBe("Too little memory.");
  expect(await box.count()).toBe(0);
});

test.each([
  ["light", {}, "ltr"],
  ["dark", PHONE, "rtl"],
])("axe finds nothing on any screen, and none overflows: %s", async (scheme, device, dir) => {
  const failing = {
    name: "rate",
    description: "Rate it.",
    annotations: { readOnlyHint: true },
    result: { error: "Closed." },
  };
  const script = [
    call("find_lamps"),
    call("rate"),
    call("add_to_cart", { product_id: "p-2041" }),
    "x".repeat(200),
  ];
  const scene = { providers: [WAITING], tools: [FIND, ADD, failing], script, device };
  const html = {
    root: `lang="en" dir="${dir}"`,
    head: `<meta name="color-scheme" content="${scheme}">`,
    attributes: "debug",
  };
  const { page, part, button, send } = await site.visit(browser, { ...scene, html });
  await page.evaluate(axe.source);

  async function audit() {
    const { violations } = await page.evaluate(() => window.axe.run("local-agent", { preload: false }));
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual(
      [],
    );
    const overflowing = (boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).length;
    expect(await page.locator("html, .scroller, .sheet").evaluateAll(overflowing)).toBe(0);
  }

  const { x } = await part("launcher").boundingBox();
  expect(x < 100).toBe(dir === "rtl");
  await audit();
  await part("launcher").click();
  await button(/^Download/).waitFor();
  await audit();
  await button(/^Download/).click();
  await audit();
  await page.evaluate(() => window.download.finish());
  await send("Add the globe lamp");
  await button("Allow").waitFor();
  await audit();
  await button("Allow").click();
  await part("caption").waitFor();
  await audit();
  await button("Settings").click();
  await button("Remove from this device").click();
  await audit();
  await button("Back to the chat").click();
  await button("Trace").click();
  await page.locator(".entry summary").last().click();
  await audit();
});

test("a site themes it with properties and parts", async () => {
  const { page, part, box } = await opened({});
  await box.waitFor();
  await page.evaluate(() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("local-agent { --local-agent-accent: teal; &::part(header) { color: red } }");
    document.adoptedStyleSheets = [sheet];
  });
  const styleOf = (name) => part(name).evaluate((element) => ({ ...getComputedStyle(element) }));
  expect((await styleOf("launcher")).backgroundColor).toBe("rgb(0, 128, 128)");
  expect((await styleOf("header")).color).toBe("rgb(255, 0, 0)");
});
