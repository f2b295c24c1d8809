import type { ToolDescriptor } from "@webmcp-agents/local-agent";
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { SMALL_PRINT } from "./fixtures";
import { totalMs, type PageRun, type Run, type Turn } from "./run";
import { callExport, inTab, withMemory, type Site } from "./tab";
import { callsOf, openShop, type Task } from "./tasks";

export type PeerDtype = "q8" | "q4";

export interface PeerRun extends Run {
  readonly dtype: PeerDtype;
  readonly offer: "all at once" | "page by page";
  /** Stands for everything that the timing depends on, so that a later run can reuse it. */
  readonly key: string;
}

export interface PeerOptions {
  readonly threads: number;
  readonly dtypes: readonly PeerDtype[];
  readonly everyConfig: boolean;
  /** The machine, the browser and the model. */
  readonly conditions: unknown;
  readonly earlier: readonly PeerRun[];
}

const FOLDER = "bench/peer";
const SOURCES = ["package-lock.json", "page.js", "worker.js", "move.js"];
const PROBE = { prompt: SMALL_PRINT.slice(0, 300), reply: "That is a fine lamp for a small room." };

/** A short probe is noisy, so only a clear win counts. */
const beats = (ms: number, otherMs: number) => ms < 0.9 * otherMs;

export function installPeer(): void {
  if (existsSync(`${FOLDER}/node_modules`)) return;
  execSync("npm ci --ignore-scripts", { cwd: FOLDER, stdio: ["ignore", process.stderr, "inherit"] });
}

/** What the peer is to emit, and the tools of the pages that this takes it through. */
function orderFor(task: Task, turns: readonly Turn[]) {
  const shop = openShop(task);
  const pages: ToolDescriptor[][] = [shop.tools()];
  const results = callsOf(turns).map((call) => {
    const result = shop.call(call);
    pages.push(shop.tools());
    return result;
  });
  const tools = [...new Map(pages.flat().map((tool) => [tool.name, tool])).values()];
  const toolsChange = pages.some((page) => page.length < tools.length);
  return { id: task.id, script: turns.map(({ moves }) => moves), tools, results, toolsChange };
}

/** Returns a function that makes the peer emit our very calls and text, and gives its fastest run. */
export function createPeerRunner(site: Site, options: PeerOptions) {
  const { threads, everyConfig, conditions } = options;
  const known = new Map(options.earlier.map((run) => [run.key, run]));
  const sources = SOURCES.map((file) => readFileSync(`${FOLDER}/${file}`, "utf8"));
  let probed: Promise<PeerDtype[]> | undefined;

  /** Drops a dtype that another beats at both reading and writing. The probe also puts each on disk. */
  async function contenders(): Promise<PeerDtype[]> {
    const speeds: { dtype: PeerDtype; read: number; write: number }[] = [];
    for (const dtype of options.dtypes) {
      const turn = await inTab(site, (page) =>
        callExport<Turn>(page, "peer", "probe", { dtype, threads }, PROBE),
      );
      const [read, write] = [turn.firstPartMs, turn.endMs - turn.firstPartMs];
      console.error(`  peer ${dtype}, probe: reads in ${read.toFixed()} ms, writes in ${write.toFixed()} ms`);
      speeds.push({ dtype, read, write });
    }
    return speeds
      .filter(
        ({ read, write }) =>
          everyConfig || !speeds.some((other) => beats(other.read, read) && beats(other.write, write)),
      )
      .map(({ dtype }) => dtype);
  }

  /** Gives up, with nothing, once the answers have taken `limitMs`. */
  const attempt = (setup: object, order: ReturnType<typeof orderFor>, limitMs?: number) =>
    inTab(site, async (page) => {
      const run = await callExport<PageRun>(page, "peer", "run", { ...setup, threads, limitMs }, order);
      if (run.turns.length === 0) return undefined;
      const emitted = run.turns.map(({ moves }) => moves);
      if (isDeepStrictEqual(emitted, order.script)) return withMemory(site, page, run);
      throw new Error(`The peer emitted ${JSON.stringify(emitted)} for ${JSON.stringify(order.script)}.`);
    });

  return async function fastest(task: Task, turns: readonly Turn[]): Promise<PeerRun> {
    const order = orderFor(task, turns);
    const facts = [order, task.say, task.history, conditions, threads, options.dtypes, everyConfig, sources];
    const key = createHash("sha256").update(JSON.stringify(facts)).digest("hex");
    let best = known.get(key);
    if (best) return best;

    const offers: PeerRun["offer"][] = order.toolsChange ? ["all at once", "page by page"] : ["all at once"];
    for (const dtype of await (probed ??= contenders())) {
      for (const offer of offers) {
        const run = await attempt({ dtype, offer }, order, best && totalMs(best));
        console.error(
          `  peer ${dtype}, ${offer}: ${run ? `${totalMs(run).toFixed()} ms` : "slower, so stopped"}`,
        );
        if (run && (!best || totalMs(run) < totalMs(best))) best = { ...run, dtype, offer, key };
      }
    }
    known.set(key, best!);
    return best!;
  };
}
