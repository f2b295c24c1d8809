import {
  createLocalAdapter,
  createTransformersProvider,
  type AgentMessage,
  type LocalAdapter,
  type MessagePart,
} from "@webmcp-agents/local-agent";
import { openDB } from "idb";
import { firstValueFrom, filter } from "rxjs";
import { INSTRUCTIONS } from "../../demo/shop";
import { recordRun, recordTurn, type PageRun, type Turn } from "../run";
import { openShop, taskNamed } from "../tasks";

export type Start = "cold" | "warm";

const provider = createTransformersProvider({
  model: "/model/",
  device: "wasm",
  worker: () => new Worker("/scripts/our-worker.js", { type: "module" }),
});

/** Puts the model on disk, and returns how many threads the library gives it. */
export async function store(): Promise<number | undefined> {
  const devices$ = provider.diagnostics$!.pipe(filter((event) => event.type === "device"));
  const device = firstValueFrom(devices$, { defaultValue: undefined });
  await provider.prepare(() => undefined);
  return (await device)?.threads;
}

/** No public call forgets a saved prefix and keeps the model. */
async function forgetPrefixes() {
  const database = await openDB("webmcp-agents-local-agent");
  await database.clear("openings");
  database.close();
}

async function answer(adapter: LocalAdapter, shop: ReturnType<typeof openShop>, messages: AgentMessage[]) {
  const parts: MessagePart[] = [];
  const turn = recordTurn();
  let error: string | undefined;
  for await (const part of adapter.run({
    messages,
    signal: new AbortController().signal,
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
    if (part.type === "step-finish") turn.prompt(part.usage?.inputTokens, part.usage?.cachedInputTokens);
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

export async function run(id: string, start: Start): Promise<PageRun> {
  const task = taskNamed(id);
  const shop = openShop(task);
  const adapter = createLocalAdapter({
    providers: [provider],
    instructions: INSTRUCTIONS,
    stepTimeoutMs: Infinity,
  });
  const messages: AgentMessage[] = [];
  const add = (role: AgentMessage["role"], text: string) =>
    messages.push({ id: `m${messages.length}`, role, parts: [{ type: "text", text }] });
  for (const { role, text } of task.history ?? []) add(role, text);
  if (start === "cold") await forgetPrefixes();

  return recordRun(
    () => provider.load!(() => undefined),
    async () => {
      if (start === "warm") await adapter.warm({ tools: shop.tools() });
      const turns: Turn[] = [];
      for (const text of task.say) {
        add("user", text);
        turns.push(await answer(adapter, shop, messages));
      }
      return turns;
    },
  );
}
