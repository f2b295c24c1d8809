import { build } from "esbuild";
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished } from "vitest";

const HTML = '<!doctype html><title>Shop</title><main></main><script type="module" src="/page.js"></script>';

/** Serves chat-page.js. `open` gives a page that closes with its test, and fails it by throwing anything. */
export async function serveChatPage() {
  const entryPoints = ["test/support/chat-page.js"];
  const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", write: false });
  const server = createServer(({ url }, response) => {
    const [type, body] = url === "/page.js" ? ["javascript", outputFiles[0].contents] : ["html", HTML];
    // Chromium gives WebMCP only to a page that is keyed by its origin.
    response.writeHead(200, { "Content-Type": `text/${type}; charset=utf-8`, "Origin-Agent-Cluster": "?1" });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  async function open(browser) {
    const page = await browser.newPage();
    const errors = [];
    page.setDefaultTimeout(20_000);
    page.on("pageerror", (error) => errors.push(error));
    onTestFinished(() => page.close().then(() => expect(errors).toEqual([])));
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    return page;
  }

  return { open, close: () => server.close() };
}
