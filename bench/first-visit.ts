import { PAGE_BASE } from "../src/models/catalogue";
// @ts-expect-error -- test support is untyped JavaScript
import { readFolder, startModelServer } from "../test/support/model-server.js";
// @ts-expect-error -- test support is untyped JavaScript
import { routeHub } from "../test/support/site.js";
import { callExport, inTab, peakMiB, type Site } from "./tab";

export interface FirstVisit {
  readonly threads: number;
  /** The process's memory before the download. */
  readonly idleMiB: number;
  /** By the name of the provider's stage. A peak is the highest since the page opened. */
  readonly stages: Record<string, { ms: number; peakMiB: number }>;
  /** From each press of Stop to the end of the run, and to an idle worker. */
  readonly stops: readonly { runMs: number; workerMs: number }[];
}

interface Hub {
  publish(id: string, commit: string, files: unknown): void;
  close(): void;
}

/** Spread over the length of a pass, since Stop waits for the pass that it falls in. */
const STOPS_AFTER_MS = [500, 750, 1000, 1250, 1500];

const filesIn = readFolder as (folder: string) => Promise<unknown>;
const startHub = startModelServer as (files: object) => Promise<Hub>;
const sendToHub = routeHub as (browser: Site["browser"], hub: Hub) => Promise<void>;

/** Puts the page model into the browser as a visitor does, from a hub on loopback. Then it tries Stop. */
export async function firstVisit(site: Site, originals: string): Promise<FirstVisit> {
  const hub = await startHub({});
  hub.publish(PAGE_BASE.id, PAGE_BASE.pin, await filesIn(originals));
  await sendToHub(site.browser, hub);
  try {
    return await inTab(site, async (page) => {
      const stages: FirstVisit["stages"] = {};
      await page.exposeFunction("endOfStage", async (name: string, ms: number) => {
        const peak = await peakMiB(site);
        stages[name] = { ms: ms + (stages[name]?.ms ?? 0), peakMiB: peak };
      });
      const idleMiB = await peakMiB(site);
      const threads = await callExport<number>(page, "ours", "firstVisit");
      const stops: FirstVisit["stops"][number][] = [];
      for (const afterMs of STOPS_AFTER_MS) stops.push(await callExport(page, "ours", "stop", afterMs));
      return { threads, idleMiB, stages, stops };
    });
  } finally {
    // A route turns the browser's HTTP cache off.
    await site.browser.unrouteAll();
    hub.close();
  }
}
