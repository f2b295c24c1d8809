import { expect, onTestFinished } from "vitest";
import { PAGE_BASE, PAGE_MODEL } from "../../src/models/catalogue";
import { startModelServer } from "./model-server.js";
import { routeHub } from "./site.js";
import { tinyOriginals } from "./tiny-originals.js";

/**
 * Checks that the site at `url` serves the package's adapter, and only after consent. The base's weights are
 * asked for once the adapter has passed its hash, and the hub here then refuses them, which keeps this quick.
 */
export async function expectPageAdapter(context, url) {
  const host = await startModelServer({});
  onTestFinished(host.close);
  host.publish(PAGE_BASE.id, PAGE_BASE.pin, await tinyOriginals());
  host.fault = ({ path }) => path === "model.safetensors" && { status: 403 };
  await routeHub(context, host);
  const adapters = [];
  context.on(
    "request",
    (request) => /(?<!\/model)\.safetensors/.test(request.url()) && adapters.push(request.url()),
  );

  const page = await context.newPage();
  await page.goto(url);
  const { bytes } = await page.evaluate((model) => window.site.open({ model }), PAGE_MODEL);
  expect(bytes).toBeGreaterThan(720e6);
  expect([adapters, host.log]).toEqual([[], []]);
  const { error } = await page.evaluate(() => window.site.download());
  expect(error).toContain(`${PAGE_BASE.pin}/model.safetensors answered with HTTP 403`);
  expect(adapters.map((adapter) => new URL(adapter).origin)).toEqual([new URL(url).origin]);
  await page.close();
}
