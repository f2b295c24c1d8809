import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createServer } from "vite";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchProfile } from "../support/chromium";

let server, profile, browser;

beforeAll(async () => {
  server = await createServer({
    root: "examples/ai-sdk",
    cacheDir: "../../.cache/vite-ai-sdk",
    logLevel: "error",
    server: { port: 0, watch: { ignored: ["**"] } },
  });
  await server.listen();
  profile = await mkdtemp(join(tmpdir(), "local-agent-example-"));
  browser = await launchProfile(profile);
});

afterAll(async () => {
  await browser?.close();
  await server?.close();
  if (profile) await rm(profile, { recursive: true });
});

test("useChat, in StrictMode, downloads the page model and adds an item once it is allowed", async () => {
  const page = await browser.newPage();
  const errors = [];
  const button = (name) => page.getByRole("button", { name });
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(server.resolvedUrls.local[0]);

  await button("Download").click();
  await page.getByRole("status").getByText("ready").waitFor();
  await page.getByLabel("Message").fill("Add milk to my shopping list");
  await button("Send").click();
  await page.locator("[aria-busy=false] :is(.assistant, [role=alert])").waitFor();
  expect(await page.locator("section").innerText()).toMatch(/add_item\(.*milk/i);
  expect(await page.getByRole("listitem").count()).toBe(0);

  await button("Allow").click();
  await page.locator("[aria-busy=false] :is(.assistant > div ~ *, [role=alert])").first().waitFor();
  expect(await page.getByRole("listitem").allTextContents()).toEqual([expect.stringMatching(/milk/i)]);
  expect(await page.locator(".assistant > p:last-child").count()).toBe(1);
  expect(errors).toEqual([]);
});
