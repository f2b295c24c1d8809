import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import sirv from "sirv";
import { expect, onTestFinished, test } from "vitest";
import { launchProfile } from "../support/chromium.js";
import { controlsOf, STRICT_POLICY } from "../support/element-site.js";
import { listen, startModelServer } from "../support/model-server.js";
import { DOCUMENT_ISOLATION, ISOLATION, LOOPBACK_ONLY, tinyModel } from "../support/site.js";

const cdnPolicy = (cdn) =>
  `default-src 'none'; script-src ${cdn} blob: 'wasm-unsafe-eval'; connect-src 'self' ${cdn}`;

test.each([
  ["the site's own origin", false, {}],
  ["another origin", true, {}],
  ["another origin, with threads", true, ISOLATION],
  ["another origin, with threads by one header", true, DOCUMENT_ISOLATION],
])(
  "one script tag downloads a model and answers under a strict policy, from %s",
  async (_, isForeign, headers) => {
    const dist = sirv("dist", { dev: true });
    const cdn = await listen((request, response) =>
      dist(request, response.setHeader("Access-Control-Allow-Origin", "*")),
    );
    const host = await startModelServer(await tinyModel(), (request, response) => {
      response.setHeaders(
        new Headers({
          ...headers,
          "Content-Security-Policy": isForeign ? cdnPolicy(cdn.origin) : STRICT_POLICY,
        }),
      );
      if (request.url !== "/") return dist(request, response);
      response.writeHead(200, { "Content-Type": "text/html" }).end(`<!doctype html>
      <script type="module" src="${isForeign ? cdn.origin : ""}/local-agent.js"></script>
      <local-agent model="/model/" debug></local-agent>`);
    });
    const profile = await mkdtemp(join(tmpdir(), "local-agent-cdn-"));
    const browser = await launchProfile(profile, { program: "shell", args: [LOOPBACK_ONLY] });
    onTestFinished(async () => {
      await browser.close();
      for (const server of [cdn, host]) server.close();
      await rm(profile, { recursive: true });
    });

    const page = await browser.newPage();
    const { part, button, send } = controlsOf(page);
    await page.goto(host.origin);
    await part("launcher").click();
    await button(/^Download/).click();
    await page
      .locator("[data-state=ready], [data-state=error], [data-state=unavailable]")
      .waitFor({ timeout: 90_000 });
    expect(await part("setup").allInnerTexts()).toEqual([]);
    await send("Hello");
    // A random model goes on for long, so its first words will do.
    await part("assistant").or(part("error")).waitFor({ timeout: 60_000 });
    expect(await part("error").allInnerTexts()).toEqual([]);

    await button("Trace").click();
    const device = await page
      .locator(".entry", { hasText: '"threads"' })
      .first()
      .locator("pre")
      .textContent();
    const cores = await page.evaluate(() => navigator.hardwareConcurrency);
    expect(JSON.parse(device).threads > 1).toBe(Object.keys(headers).length > 0 && cores > 1);
  },
);
