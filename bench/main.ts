import { readFile, writeFile } from "node:fs/promises";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { ensureModel } from "../scripts/models/ensure";
import { PAGE_MODEL } from "../src/models/catalogue";
import { chart } from "./chart";
import { buildLibrary } from "./library";
import { peerModel } from "./peer-model";
import { meanRatio, seconds, textReport, type Match, type Report } from "./report";
import { createPeerRunner, installPeer } from "./peer-runner";
import { totalMs, type PageRun } from "./run";
import { withSite } from "./site";
import { callExport, inTab, withMemory, type Site } from "./tab";
import { faultOf, TASKS } from "./tasks";

const { values: options } = parseArgs({
  options: {
    json: { type: "boolean", default: false },
    quick: { type: "boolean", default: false },
    isolated: { type: "boolean", default: false },
    "every-config": { type: "boolean", default: false },
    "ours-only": { type: "boolean", default: false },
    model: { type: "string", default: PAGE_MODEL },
    filter: { type: "string", default: "" },
    reuse: { type: "string" },
    chart: { type: "string" },
  },
});
const { isolated } = options;

const tasks = TASKS.filter(
  ({ id, quick }) => (quick || !options.quick) && new RegExp(options.filter).test(id),
);
if (tasks.length === 0)
  throw new Error(`No task matches. The tasks are ${TASKS.map(({ id }) => id).join(", ")}.`);
const earlier = options.reuse ? (JSON.parse(await readFile(options.reuse, "utf8")) as Report).matches : [];
const model = await ensureModel(options.model);
const { folder: peerFolder, dtypes: peerDtypes } = await peerModel(model);

async function compare(site: Site): Promise<Report> {
  const chromium = site.browser.browser()!.version();
  const machine = { cpu: cpus()[0]?.model.trim() ?? "an unknown CPU", cores: availableParallelism() };
  const conditions = { model: options.model, ...machine, chromium, isolated };
  const threads = await inTab(site, (page) => callExport<number>(page, "ours", "store"));
  const fastestPeer = createPeerRunner(site, {
    ...{ threads, conditions, dtypes: peerDtypes, everyConfig: options["every-config"] },
    earlier: earlier.flatMap(({ peer }) => peer ?? []),
  });

  const matches: Match[] = [];
  for (const task of tasks) {
    for (const start of ["cold", "warm"] as const) {
      const ours = await inTab(site, async (page) =>
        withMemory(site, page, await callExport<PageRun>(page, "ours", "run", task.id, start)),
      );
      const fault = faultOf(task, ours.turns);
      console.error(`${task.id}, ${start}: ${seconds(totalMs(ours))}${fault ? `, but ${fault}` : ""}`);
      const peer = fault || options["ours-only"] ? undefined : await fastestPeer(task, ours.turns);
      const ratio = peer && totalMs(peer) / totalMs(ours);
      matches.push({ task: task.id, title: task.title, start, ours, peer, ratio, fault });
    }
  }
  const ratios = { cold: meanRatio(matches, "cold"), warm: meanRatio(matches, "warm") };
  return { conditions, threads, peerDtypes, matches, ratios };
}

installPeer();
const library = buildLibrary();
const report = await withSite(
  {
    scripts: {
      ours: "bench/ours/page.ts",
      "our-worker": "bench/ours/worker.js",
      "heap-probe": "bench/heap-probe.ts",
      peer: "bench/peer/page.js",
      "peer-worker": "bench/peer/worker.js",
    },
    bundling: {
      alias: library.alias,
      external: ["/library/*", "/scripts/*"],
      conditions: ["onnxruntime-web-use-extern-wasm"],
    },
    folders: {
      model,
      "peer-model": peerFolder,
      library: library.folder,
      runtime: "bench/peer/node_modules/onnxruntime-web/dist",
    },
    isolated,
  },
  (browser, origin) => compare({ browser, origin }),
);

console.log(options.json ? JSON.stringify(report, null, 2) : textReport(report));

// A partial run must not replace the chart that the docs show.
const whole = tasks.length === TASKS.length && !options["ours-only"];
const chartFile = options.chart ?? (whole && `docs/benchmark${isolated ? "-isolated" : ""}.svg`);
if (chartFile) await writeFile(chartFile, chart(report));
