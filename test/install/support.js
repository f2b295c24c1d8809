import { exec, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import sirv from "sirv";
import { expect, onTestFinished } from "vitest";
import { launchProfile } from "../support/chromium.js";
import { controlsOf } from "../support/element-site.js";
import { expectPageAdapter } from "../support/page-adapter.js";
import { createSite, ISOLATION, LOOPBACK_ONLY } from "../support/site.js";
import { writeTinyModel } from "../support/tiny-model.js";

/** `npm run` passes on this checkout's settings, and vitest its mode. A site would have neither. */
const INHERITED =
  /^(npm_config_(onnxruntime.*|local_prefix|omit_lockfile.*)|npm_package_.*|NODE_ENV|NODE_PATH)$/;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name)));

env.NEXT_TELEMETRY_DISABLED = "1";

export const shell = async (command, cwd) => (await promisify(exec)(command, { cwd, env })).stdout;

/** Builds a Next.js app that renders the element on the server, starts it until the test ends, and gives its origin. */
export async function serveNext({ folder }) {
  const files = {
    "layout.js": "export default ({ children }) => <html><body>{children}</body></html>;",
    "page.js": `"use client";
      import "@webmcp-agents/local-agent/element";
      if (typeof window !== "undefined") import("../page.js");
      export default () => <local-agent instructions="This site sells lamps." />;`,
  };
  await mkdir(join(folder, "app"));
  for (const [name, code] of Object.entries(files)) await writeFile(join(folder, "app", name), code);
  await shell("npm exec --no -- next build", folder);
  const start = ["node_modules/next/dist/bin/next", "start", "--hostname", "127.0.0.1", "--port", "0"];
  const server = spawn(process.execPath, start, { cwd: folder, env, stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void server.kill());
  for await (const line of createInterface(server.stdout)) {
    const [origin] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
    if (origin) return origin;
  }
  throw new Error("Next.js ended without starting a server.");
}

/** An empty project with the tiny model, after a plain `npm install` of what `locate` gives for its folder. */
export async function projectWith(locate) {
  const site = await createSite();
  await writeFile(join(site.folder, "package.json"), '{ "private": true, "type": "module" }');
  await writeFile(
    join(site.folder, "main.js"),
    'import "./page.js";\nimport "@webmcp-agents/local-agent/element";',
  );
  await writeFile(
    join(site.folder, "index.html"),
    '<!doctype html><script type="module" src="/main.js"></script>',
  );
  await writeTinyModel(join(site.folder, "public/model"));
  await shell(`npm install "${await locate(site.folder)}"`, site.folder);
  return site;
}

export const importFrom = ({ folder }, name) =>
  import(pathToFileURL(createRequire(join(folder, "page.js")).resolve(name)).href);

/** Serves each folder under its path until the test ends, and gives the server's origin. */
export async function serve(folders) {
  const server = createServer((request, response) => {
    const [path, folder] = Object.entries(folders).find(([path]) => request.url.startsWith(path)) ?? [];
    if (!path) return response.writeHead(404).end();
    request.url = request.url.slice(path.length - 1);
    response.setHeaders(new Headers(ISOLATION));
    sirv(folder, { dev: true })(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Opens the page, agrees to the download and gets an answer, with nothing heavy before consent and one runtime after. */
export async function expectAnswer({ folder }, url, model = "./model/") {
  const browser = await launchProfile(await mkdtemp(join(folder, ".profile-")), { args: [LOOPBACK_ONLY] });
  onTestFinished(() => browser.close());
  const fetched = [];
  browser.on("request", (request) => request.method() === "GET" && fetched.push(request.url()));
  const page = await browser.newPage();
  await page.goto(url);
  await page.waitForFunction(() => window.site);

  const { state } = await page.evaluate((model) => window.site.open({ model }), model);
  expect(state).toBe("needs-download");
  expect(page.workers()).toEqual([]);
  expect(fetched.filter((url) => /\.(wasm|onnx)|loop/.test(url))).toEqual([]);
  expect(await page.evaluate(() => window.site.download())).toEqual({ state: "ready" });
  expect(await page.evaluate(() => window.site.ask())).toBe("answered");
  expect(new Set(fetched.filter((url) => url.endsWith(".wasm"))).size).toBe(1);
  await expectPageAdapter(browser, url);
  return page;
}

/** After `expectAnswer`: the element finds the stored model, loads its panel and a language, and answers. */
export async function expectElement(page, model = "./model/") {
  await page.evaluate((model) => {
    const agent = document.querySelector("local-agent") ?? document.createElement("local-agent");
    document.body.append(Object.assign(agent, { model, lang: "es" }));
  }, model);
  const { part, send } = controlsOf(page);
  await part("launcher").click();
  await send("Hola");
  await part("assistant").or(part("error")).waitFor({ timeout: 120_000 });
  expect(await part("error").allInnerTexts()).toEqual([]);
  expect(await part("panel").evaluate((panel) => panel.closest("[lang]").lang)).toBe("es");
}
