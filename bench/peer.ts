import { execSync } from "node:child_process";
import { existsSync, openAsBlob } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { writeAll } from "../src/providers/node/output-folder";
import { hashOf } from "./library";
import { peerFiles } from "./peer-model";
import type { Move, Run, Turn } from "./run";
import { runInTab, type Site } from "./tab";
import { callsOf, openShop, type Task } from "./tasks";

const [PACKAGE, MODELS] = ["bench/peer", ".cache/bench/peer-model"];

/** Installs the peer, and returns the folder of its model. */
export function preparePeer(originals: string): Promise<string> {
  if (!existsSync(`${PACKAGE}/node_modules`))
    execSync("npm ci --ignore-scripts", { cwd: PACKAGE, stdio: ["ignore", process.stderr, "inherit"] });
  return peerFolder(originals);
}

/** The peer's model is made once for each adapter. */
export async function peerFolder(originals: string): Promise<string> {
  const sources = ["adapter/adapter_model.safetensors", "bench/peer-model.ts", "bench/peer-graph.ts"];
  const folder = join(MODELS, hashOf(await Promise.all(sources.map((path) => readFile(path)))));
  if (existsSync(join(folder, "config.json"))) return folder;
  const files = new Map<string, Blob>();
  for (const from of [originals, "adapter"])
    for (const name of await readdir(from)) files.set(name, await openAsBlob(join(from, name)));
  await rm(MODELS, { recursive: true, force: true });
  await writeAll(await peerFiles(files), folder, new AbortController().signal);
  return folder;
}

/**
 * The first page's tools, and any other that is called, from the start. No offer has the peer read fewer tokens: one
 * that changed with the page would cost it its whole cache.
 */
function toolsFor(task: Task, turns: readonly Turn[]) {
  const shop = openShop(task);
  const tools = new Map(shop.tools().map((tool) => [tool.name, tool]));
  for (const call of callsOf(turns)) {
    tools.set(
      call.name,
      shop.tools().find(({ name }) => name === call.name)!,
    );
    shop.call(call);
  }
  return [...tools.values()];
}

const scriptOf = (turns: readonly Turn[]): Move[][] =>
  turns.map(({ moves }) => moves.map(({ text, call }) => ({ text: text.trim(), call })));

/** Makes the peer emit the calls and text of `turns`. It throws unless they came out, and the peer's cache always hit. */
export async function runPeer(site: Site, threads: number, task: Task, turns: readonly Turn[]): Promise<Run> {
  const script = scriptOf(turns);
  const run = await runInTab(site, "peer", threads, { id: task.id, script, tools: toolsFor(task, turns) });
  const [emitted, wanted] = [scriptOf(run.turns), script].map((each) => JSON.stringify(each));
  if (emitted !== wanted) throw new Error(`The peer emitted ${emitted} for ${wanted}.`);
  const prompts = run.turns.flatMap((turn) => turn.prompts);
  if (prompts.slice(1).some(({ cached }) => !cached))
    throw new Error(
      `The peer lost its cache in ${task.id}, so it was not at its best: ${JSON.stringify(prompts)}`,
    );
  return run;
}
