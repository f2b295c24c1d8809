import {
  createLocalAdapter,
  createTransformersProvider,
  PAGE_MODEL,
  type AgentMessage,
  type LocalAdapter,
  type MessagePart,
} from "@webmcp-agents/local-agent";
import { openDB } from "idb";
import { filter, firstValueFrom } from "rxjs";
import { INSTRUCTIONS } from "../../demo/shop";
import { toMessage } from "../fixtures";
import { recordRun, recordTurn, type PageRun, type Turn } from "../run";
import { openShop, taskNamed } from "../tasks";

export type Start = "cold" | "warm";

/** The benchmark gives the page this function, to note the process's memory. */
declare function endOfStage(name: string, ms: number): Promise<void>;

const provider = createTransformersProvider({
  model: PAGE_MODEL,
  device: "wasm",
  worker: () => new Worker("/library/worker.js", { type: "module" }),
});

/** The step limit is lifted, so that a slow machine gives a time and not an error. */
const adapterWith = (instructions: string) =>
  createLocalAdapter({ providers: [provider], instructions, stepTimeoutMs: Infinity });

/** Downloads, converts and loads the model, and returns how many threads the library gives it. */
export async function firstVisit(): Promise<number> {
  const devices$ = provider.diagnostics$!.pipe(filter((event) => event.type === "device"));
  const device = firstValueFrom(devices$, { defaultValue: { threads: 0 } });
  let [stage, since] = ["fetching", performance.now()];
  await provider.prepare((_, next) => {
    if (!next || next === stage) return;
    void endOfStage(stage, performance.now() - since);
    [stage, since] = [next, performance.now()];
  });
  await endOfStage(stage, performance.now() - since);
  return (await device).threads;
}

async function answer(
  adapter: LocalAdapter,
  shop: ReturnType<typeof openShop>,
  messages: AgentMessage[],
  signal = new AbortController().signal,
) {
  const parts: MessagePart[] = [];
  const turn = recordTurn();
  let error: string | undefined;
  for await (const part of adapter.run({
    messages,
    signal,
    get tools() {
      return shop.tools();
    },
    callTool(call) {
      const output = shop.call(call);
      parts.push({ ...call, type: "tool", state: "done", output });
      return Promise.resolve(output);
    },
  })) {
    if (part.type === "text-delta") turn.text(part.delta);
    if (part.type === "tool-call") turn.call(part);
    if (part.type === "step-finish")
      turn.prompt({ tokens: part.usage?.inputTokens, cached: part.usage?.cachedInputTokens });
    if (part.type === "error" || part.type === "tool-error") error ??= part.error;
  }
  const ended = turn.end(error);
  const said = ended.moves.flatMap(({ text }, at) => [
    { type: "text" as const, text },
    ...parts.slice(at, at + 1),
  ]);
  messages.push({ id: `m${messages.length}`, role: "assistant", parts: said });
  return ended;
}

/** Presses Stop `afterMs` into the reading of a long prompt. */
export async function stop(afterMs: number): Promise<{ runMs: number; workerMs: number }> {
  const task = taskNamed("long-history");
  const messages = [...task.history!, { role: "user", text: task.requests[0]!.say } as const].map(toMessage);
  // Instructions of its own keep each prompt out of the cache.
  const adapter = adapterWith(`${afterMs}. ${INSTRUCTIONS}`);
  const signal = AbortSignal.timeout(afterMs);
  let stoppedAt = NaN;
  signal.addEventListener("abort", () => (stoppedAt = performance.now()));
  await answer(adapter, openShop(task), messages, signal);
  const runMs = performance.now() - stoppedAt;
  // The worker does one thing at a time, so it answers this as soon as it is idle.
  await provider.fits!({ system: "", tools: [], messages: [{ role: "user", content: "?" }] });
  return { runMs, workerMs: performance.now() - stoppedAt };
}

/** No public call forgets a saved prefix and keeps the model, with the result of its self-check. */
async function forgetPrefixes() {
  const database = await openDB("webmcp-agents-local-agent");
  for (const key of await database.getAllKeys("openings"))
    if ((key as unknown[]).at(-1) !== "self-check") await database.delete("openings", key);
  database.close();
}

export async function run(id: string, start: Start): Promise<PageRun> {
  const task = taskNamed(id);
  const shop = openShop(task);
  const adapter = adapterWith(INSTRUCTIONS);
  const messages = (task.history ?? []).map(toMessage);
  if (start === "cold") await forgetPrefixes();

  return recordRun(
    () => provider.load!(() => undefined),
    async () => {
      if (start === "warm") await adapter.warm({ tools: shop.tools(), messages });
      const turns: Turn[] = [];
      for (const { say } of task.requests) {
        messages.push(toMessage({ role: "user", text: say }, messages.length));
        turns.push(await answer(adapter, shop, messages));
      }
      if (start === "cold" && turns[0]!.prompts[0]?.cached)
        throw new Error("A cold run found a cached prefix.");
      return turns;
    },
  );
}
