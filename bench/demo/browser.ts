import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { BrowserContext, Page } from "playwright-core";
import { createServer } from "vite";
// @ts-expect-error -- test support is untyped JavaScript
import { launchProfile } from "../../test/support/chromium.js";

const launch = launchProfile as (folder: string) => Promise<BrowserContext>;

/** Serves the demo on loopback, and runs `work` with it open in a Chromium that has a fresh profile on disk. */
export async function withDemo<T>(work: (page: Page) => Promise<T>): Promise<T> {
  const server = await createServer({
    root: "demo",
    cacheDir: "../.cache/vite-bench-demo",
    configLoader: "native",
    logLevel: "error",
    // A saved file must not reload the page.
    server: { port: 0, watch: { ignored: ["**"] } },
  });
  const profile = await mkdtemp(join(tmpdir(), "local-agent-demo-"));
  let browser;
  try {
    await server.listen();
    browser = await launch(profile);
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls!.local[0]!);
    return await work(page);
  } finally {
    await browser?.close();
    await server.close();
    await rm(profile, { recursive: true });
  }
}
