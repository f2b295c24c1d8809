import { spawnSync } from "node:child_process";
import { mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { INSTRUCTIONS } from "../../demo/shop";
import { PAGE_MODEL } from "../../src/models/catalogue";
import type * as NodeEntry from "../../src/providers/node";
import { originalsFolder } from "../../src/providers/node/write-model";
import { runLocalAgent } from "../../src/standalone";
// @ts-expect-error -- test support is untyped JavaScript
import { tinyOriginals } from "../../test/support/tiny-originals.js";
import { toMessage } from "../fixtures";
import { seconds } from "../format";
import type { Call } from "../run";
import { openShop, taskNamed } from "../tasks";

const CACHE = resolve(".cache/models");
const CHATS = "demo/tuning";
const SITE = "training/validation/sites/vet.mjs";

/** Has a command write what it used to a fourth stream as it ends. */
const REPORT_USAGE = `data:text/javascript,import { writeSync } from "node:fs";
process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

const cost = (ms: number, cpuMicroseconds: number) =>
  `${seconds(ms)}, CPU ${seconds(cpuMicroseconds / 1000)}`;

function command(library: string, args: string[], imports: string[] = []): string {
  const start = performance.now();
  const { status, output } = spawnSync(
    "node",
    [...[REPORT_USAGE, ...imports].map((module) => `--import=${module}`), join(library, "cli.js"), ...args],
    {
      stdio: ["ignore", "ignore", "pipe", "pipe"],
      env: { ...process.env, HF_HUB_CACHE: CACHE },
      encoding: "utf8",
    },
  );
  if (status !== 0) throw new Error(`local-agent ${args[0]} failed: ${output[2]}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(output[3]!) as NodeJS.ResourceUsage;
  return `${cost(performance.now() - start, userCPUTime + systemCPUTime)}, ${(maxRSS / 1024).toFixed()} MiB`;
}

async function timed(work: () => Promise<unknown>): Promise<string> {
  const [start, before] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(before);
  return cost(performance.now() - start, user + system);
}

/** Loads `model`, and answers the first request of a task if one is named. */
async function provide(library: string, model: string, id?: string) {
  const { createNodeProvider } = (await import(
    pathToFileURL(join(library, "node.js")).href
  )) as typeof NodeEntry;
  const provider = createNodeProvider({ model, threads: 1 });
  const load = await timed(() => provider.load!(() => undefined));
  const task = id && (await timed(() => answer(id)));
  provider.dispose!();
  return { load, task: task ?? "" };

  async function answer(id: string) {
    const task = taskNamed(id);
    const shop = openShop(task);
    const messages = [...(task.history ?? []), { role: "user", text: task.requests[0]!.say } as const].map(
      toMessage,
    );
    const { signal } = new AbortController();
    const request = {
      messages,
      signal,
      tools: shop.tools(),
      callTool: (call: Call) => Promise.resolve(shop.call(call)),
    };
    for await (const part of runLocalAgent(provider, request, { instructions: INSTRUCTIONS }))
      if (part.type === "error") throw new Error(part.error);
  }
}

/** Rows of what was timed, and then each input with its cost. */
export async function nodeRows(library: string): Promise<string[][]> {
  await originalsFolder(PAGE_MODEL, { cacheDir: CACHE });
  const scratch = await mkdtemp(join(tmpdir(), "local-agent-width-"));
  const [originals, tiny, page] = ["originals", "tiny", "page"].map((name) => join(scratch, name)) as [
    string,
    string,
    string,
  ];
  const cli = (...args: string[]) => command(library, args);
  // The shop's module is TypeScript.
  const check = (files: string[]) =>
    command(library, ["tune", "--check", ...files, "--site", join(CHATS, "site.ts")], ["tsx"]);
  const evaluate = (...args: string[]) => cli("eval", SITE, "--model", page, "--threads", "1", ...args);
  try {
    await mkdir(originals);
    for (const [name, bytes] of Object.entries(
      await (tinyOriginals as () => Promise<Record<string, Buffer>>)(),
    ))
      await writeFile(join(originals, name), bytes);
    const chats = (await readdir(CHATS))
      .filter((name) => name.endsWith(".txt"))
      .map((name) => join(CHATS, name));
    // These come first, because a command's peak memory starts from that of this process.
    const commands = [
      [
        "`convert`",
        "a tiny model",
        cli("convert", originals, tiny),
        "the page model",
        cli("convert", PAGE_MODEL, page),
      ],
      ["`eval`", "1 task", evaluate("--limit", "1"), "8 tasks", evaluate("--limit", "8")],
      ["`tune --check`", "1 file", check(chats.slice(0, 1)), `${chats.length} files`, check(chats)],
    ];
    const least = await provide(library, tiny);
    const small = await provide(library, page, "one-call");
    const large = await provide(library, page, "long-history");
    return [
      ...commands,
      ["Node provider, load", "a tiny model", least.load, "the page model", small.load],
      ["Node provider, a task", "one message", small.task, "60 messages", large.task],
    ];
  } finally {
    await rm(scratch, { recursive: true });
  }
}
