import { readFile } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import type { BrowserContext, Page } from "playwright-core";
import type { PageRun, Run } from "./run";

export interface Site {
  readonly browser: BrowserContext;
  readonly origin: string;
}

/** Calls an export of one of the site's scripts. */
export const callExport = <T>(page: Page, script: string, name: string, ...args: unknown[]): Promise<T> =>
  page.evaluate(`import("/scripts/${script}.js").then(({ ${name} }) => ${name}(...${JSON.stringify(args)}))`);

/** The peak resident memory of each of the browser's renderers, largest first. Only Linux tells. */
async function renderers({ browser }: Site) {
  const session = await browser.browser()!.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  const measured = processInfo
    .filter(({ type }) => type === "renderer")
    .map(async ({ id }) => {
      const status = await readFile(`/proc/${id}/status`, "utf8").catch(() => "");
      return { id, peakMiB: Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024 };
    });
  return (await Promise.all(measured)).sort((a, b) => b.peakMiB - a.peakMiB);
}

/** Runs `work` in a new tab, whose process is gone afterwards, so that no run inherits memory or shares a core. */
export async function inTab<T>(site: Site, work: (page: Page) => Promise<T>): Promise<T> {
  const page = await site.browser.newPage();
  try {
    await page.goto(site.origin);
    return await work(page);
  } finally {
    const [largest] = await renderers(site);
    await page.close();
    for (let waits = 0; waits < 50 && (await renderers(site)).some(({ id }) => id === largest?.id); waits++) {
      await setTimeout(100);
    }
  }
}

/** The peak so far of the open tab's process, in which its workers live too. */
export const peakMiB = async (site: Site) => (await renderers(site))[0]?.peakMiB ?? 0;

/** Calls a script's `run` in a new tab, and adds what the page cannot see of itself. */
export const runInTab = (site: Site, script: string, ...args: unknown[]): Promise<Run> =>
  inTab(site, async (page) => ({
    ...(await callExport<PageRun>(page, script, "run", ...args)),
    processMiB: await peakMiB(site),
  }));
