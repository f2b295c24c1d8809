import { build } from "esbuild";
import sirv from "sirv";
import { expect, onTestFinished } from "vitest";
import { listen } from "./model-server.js";

/** No inline script or style, and no `eval`. The manual gives the same policy. */
export const STRICT_POLICY = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'";

export const call = (name, input = {}) =>
  `<tool_call>${JSON.stringify({ name, arguments: input })}</tool_call>`;

export const soon = (read) => expect.poll(read, { timeout: 15_000, interval: 20 });

const documentOf = ({
  root = 'lang="en"',
  head = "",
  attributes = "",
  body = "",
  inside = "",
}) => `<!doctype html>
<html ${root}><meta name="viewport" content="width=device-width"><title>Site</title>${head}
<script type="module" src="/agent/local-agent.js"></script><script type="module" src="/page.js"></script>
<main><h1>Site</h1>${body}</main><local-agent ${attributes}>${inside}</local-agent>`;

/**
 * A static site that loads the built dist/local-agent.js under a strict policy. `visit` opens it in a new tab, which
 * fails its test by throwing anything or breaking the policy.
 */
export async function serveElement() {
  const entryPoints = ["test/support/element-page.js"];
  const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", write: false });
  const dist = sirv("dist", { dev: true });
  let current;
  const server = await listen((request, response) => {
    const { pathname } = new URL(request.url, server.origin);
    current.requests.push(request.url);
    if (pathname === "/favicon.ico") return response.writeHead(204).end();
    if (pathname === "/page.js")
      return response.writeHead(200, { "Content-Type": "text/javascript" }).end(outputFiles[0].contents);
    if (pathname.startsWith("/agent/"))
      return dist(Object.assign(request, { url: pathname.slice(6) }), response);
    response.writeHead(200, {
      "Content-Type": "text/html; charset=utf-8",
      "Content-Security-Policy": STRICT_POLICY,
      // Chromium gives WebMCP only to a page that is keyed by its origin.
      "Origin-Agent-Cluster": "?1",
    });
    response.end(documentOf({ ...current.html, body: current.pages[pathname] }));
  });

  async function visit(browser, { script = [], html, pages = {}, device, ...scene } = {}) {
    const visited = (current = { html, pages, requests: [], prompts: [], ran: [], errors: [] });
    const context = await browser.newContext({ reducedMotion: "reduce", ...device });
    onTestFinished(() => context.close().then(() => expect(visited.errors).toEqual([])));
    context.setDefaultTimeout(15_000);
    context.on("weberror", (event) => visited.errors.push(event.error().message));
    context.on(
      "console",
      (log) => /Content.Security.Policy/.test(log.text()) && visited.errors.push(log.text()),
    );
    await context.exposeFunction("nextLine", (prompt) => script[visited.prompts.push(prompt) - 1]);
    await context.exposeFunction("ran", (...called) => void visited.ran.push(called));
    await context.addInitScript((scene) => (window.scene = scene), scene);
    const page = await context.newPage();
    await page.goto(server.origin);
    return Object.assign(visited, { page, origin: server.origin }, controlsOf(page));
  }

  return { visit, close: server.close };
}

/** The element as a visitor finds it. */
export function controlsOf(page) {
  const part = (name) => page.locator(`local-agent [part~=${name}]`);
  const button = (name) => part("panel").getByRole("button", { name, exact: true });
  const box = part("composer").getByRole("textbox");
  async function send(text) {
    await box.fill(text);
    await part("send").click();
  }
  return {
    part,
    button,
    box,
    send,
    /** Sends a message, and waits for the end of the reply. */
    async ask(text) {
      await send(text);
      await part("stop").waitFor({ state: "detached" });
    },
    texts: (name) => part(name).allInnerTexts(),
    /** The label or the class of whatever has the focus inside the element. */
    focused: () =>
      page.evaluate(() => {
        const { activeElement: inner } = document.querySelector("local-agent").shadowRoot;
        return inner && (inner.getAttribute("part") ?? inner.ariaLabel ?? inner.className);
      }),
  };
}
