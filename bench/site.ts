import { build, type BuildOptions } from "esbuild";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { BrowserContext } from "playwright-core";
import sirv from "sirv";
// @ts-expect-error -- test support is untyped JavaScript
import { launchProfile } from "../test/support/chromium.js";

export interface SiteOptions {
  /** Scripts to bundle, by the name that they are served under. */
  readonly scripts: Record<string, string>;
  readonly bundling?: BuildOptions;
  /** Folders to serve, by the first part of their path. */
  readonly folders: Record<string, string>;
  /** Sends `Document-Isolation-Policy`, which gives the runtime threads. */
  readonly isolated: boolean;
  /** The headless shell, whose Prompt API runs on an echo backend, in place of the full browser. */
  readonly program?: "shell";
  /** Flags for Chromium. */
  readonly args?: readonly string[];
}

const ISOLATION = new Headers({ "Document-Isolation-Policy": "isolate-and-credentialless" });

/** Serves a blank page on loopback, and runs `work` with a Chromium that has a fresh profile on disk. */
export async function withSite<T>(
  { scripts, bundling, folders, isolated, program, args }: SiteOptions,
  work: (browser: BrowserContext, origin: string) => Promise<T>,
): Promise<T> {
  const scratch = await mkdtemp(join(tmpdir(), "local-agent-bench-"));
  const outdir = join(scratch, "scripts");
  await build({ entryPoints: scripts, outdir, bundle: true, format: "esm", logLevel: "error", ...bundling });

  const handlers = new Map(
    Object.entries({ ...folders, scripts: outdir }).map(([name, folder]) => [
      name,
      sirv(folder, { etag: true }),
    ]),
  );
  const server = createServer((request, response) => {
    if (isolated) response.setHeaders(ISOLATION);
    const [, name = "", ...rest] = request.url!.split("/");
    request.url = `/${rest.join("/")}`;
    if (name === "") response.setHeader("Content-Type", "text/html").end("<!doctype html>");
    else if (handlers.has(name)) handlers.get(name)!(request, response);
    else response.writeHead(404).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  const launch = launchProfile as (folder: string, options: object) => Promise<BrowserContext>;
  const browser = await launch(join(scratch, "profile"), { program, args });
  try {
    return await work(browser, `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  } finally {
    await browser.close();
    server.close();
    await rm(scratch, { recursive: true });
  }
}
