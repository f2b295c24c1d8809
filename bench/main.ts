import { readFile, rename, writeFile } from "node:fs/promises";
import { availableParallelism, cpus } from "node:os";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { count } from "../src/cli/eval/options";
import { PAGE_MODEL } from "../src/models/catalogue";
import { originalsFolder } from "../src/providers/node/write-model";
import { chart } from "./chart";
import { firstVisit } from "./first-visit";
import { seconds } from "./format";
import { buildLibrary } from "./library";
import { preparePeer, runPeer } from "./peer";
import { markdown } from "./report";
import { firstFault, type Results, type Sample } from "./results";
import type { Run } from "./run";
import { withSite } from "./site";
import { runInTab, type Site } from "./tab";
import { TASKS, type Task } from "./tasks";

const SIDES = ["cold", "warm", "peer"] as const;

const flag = { type: "boolean", default: false } as const;
const { values: options } = parseArgs({
  options: {
    isolated: flag,
    resume: flag,
    "ours-only": flag,
    rounds: { type: "string", default: "3" },
    minutes: { type: "string" },
    filter: { type: "string", default: "" },
  },
});
const { isolated, "ours-only": oursOnly } = options;
const rounds = count("rounds", options.rounds);
const limitMs = options.minutes ? 60_000 * count("minutes", options.minutes) : Infinity;
const tasks = TASKS.filter(({ id }) => new RegExp(options.filter).test(id));
if (tasks.length === 0)
  throw new Error(`No task matches. The tasks are ${TASKS.map(({ id }) => id).join(", ")}.`);

const name = `benchmark${isolated ? "-isolated" : ""}`;
// A trial must not replace the results of a whole run.
const isWhole = tasks.length === TASKS.length && !oursOnly;
const file = `.cache/bench/${name}${isWhole ? "" : "-trial"}`;

async function save(results: Results) {
  await writeFile(`${file}.partial`, JSON.stringify(results, null, 2));
  await rename(`${file}.partial`, `${file}.json`);
  await writeFile(`${file}.md`, markdown(results));
  await writeFile(isWhole ? `docs/${name}.svg` : `${file}.svg`, chart(results));
}

async function takeSample(
  site: Site,
  threads: number,
  task: Task,
  earlier: readonly Sample[],
): Promise<Sample> {
  // The cold run stores the prefix that the warm one finds, as on a return visit.
  const cold = await runInTab(site, "ours", task.id, "cold");
  const warm = await runInTab(site, "ours", task.id, "warm");
  const sample = { task: task.id, cold, warm };
  const right = firstFault(task, [...earlier, sample])?.at ?? task.requests.length;
  if (right === 0 || oursOnly) return sample;
  // Where our two answers differ, the peer gets the shorter.
  const [shorter] = [cold, warm]
    .map(({ turns }) => turns.slice(0, right))
    .sort((a, b) => lengthOf(a) - lengthOf(b));
  // One task that the peer cannot repeat must not cost the rest of a long run.
  return runPeer(site, threads, task, shorter!).then(
    (peer) => ({ ...sample, peer }),
    (error: unknown) => ({ ...sample, peerError: String(error) }),
  );
}

const lengthOf = (turns: Run["turns"]) => JSON.stringify(turns.map(({ moves }) => moves)).length;
const durationOf = (sample?: Sample) =>
  SIDES.reduce((sum, side) => sum + (sample?.[side]?.turns.at(-1)?.sincePageLoadMs ?? 0), 0);
const timesOf = (run?: Run) => run?.turns.map(({ ms }) => seconds(ms)).join(" + ") ?? "not run";

async function measure(site: Site): Promise<Results> {
  const machine = { cpu: cpus()[0]?.model.trim() ?? "an unknown CPU", cores: availableParallelism() };
  const conditions = {
    ...machine,
    chromium: site.browser.browser()!.version(),
    build: library.build,
    oursOnly,
  };
  const before = options.resume ? (JSON.parse(await readFile(`${file}.json`, "utf8")) as Results) : undefined;
  if (before && !isDeepStrictEqual(before.conditions, conditions))
    throw new Error(`${file}.json is of another build, browser or machine, so it cannot be resumed.`);

  const visit = await firstVisit(site, originals);
  if (isolated && visit.threads === 1) throw new Error("The isolated page got only one thread.");
  const peerVisit = oursOnly ? undefined : await runPeer(site, visit.threads, TASKS[0]!, []);
  const results: Results = before ?? { conditions, visit, peerVisit, samples: [] };

  // Round by round, so that a run that is stopped early has samples of every task.
  for (let round = 1; round <= rounds; round++) {
    for (const task of tasks) {
      const earlier = results.samples.filter((sample) => sample.task === task.id);
      if (earlier.length >= round || firstFault(task, earlier)?.at === 0) continue;
      if (performance.now() + durationOf(earlier.at(-1)) > limitMs) continue;
      const sample = await takeSample(site, visit.threads, task, earlier);
      results.samples.push(sample);
      await save(results);
      const times = SIDES.map((side) => `${side} ${timesOf(sample[side])}`);
      console.error(`[${seconds(performance.now())}] ${task.id}, round ${round}: ${times.join(", ")}`);
    }
  }
  await save(results);
  return results;
}

const originals = await originalsFolder(PAGE_MODEL, { cacheDir: ".cache/models" });
const library = buildLibrary();
const peerModel = oursOnly ? undefined : await preparePeer(originals);
const results = await withSite(
  {
    scripts: {
      ours: "bench/ours/page.ts",
      ...(peerModel && { peer: "bench/peer/page.js", "peer-worker": "bench/peer/worker.js" }),
    },
    bundling: {
      alias: library.alias,
      conditions: ["onnxruntime-web-use-extern-wasm"],
      minify: true,
      splitting: true,
    },
    folders: {
      library: library.folder,
      ...(peerModel && { "peer-model": peerModel, runtime: "bench/peer/node_modules/onnxruntime-web/dist" }),
    },
    isolated,
    // Nothing may leave this machine.
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  },
  (browser, origin) => measure({ browser, origin }),
);
console.log(markdown(results));
