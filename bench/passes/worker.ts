import { heapMiB } from "../heap";
import { KvCache } from "../../src/engine/kv-cache";
import type { LoadedModel } from "../../src/engine/load-model";
import { PrefixCache } from "../../src/engine/prefix-cache";
import { openServed, type Setup } from "./open";
import { CONVERSATION } from "./text";

export interface Order extends Setup {
  readonly threads: number;
  /** How long a prompt to time. With 0, nothing is timed. */
  readonly context: number;
  /** How many of the first tokens to return log-probabilities for. */
  readonly scored: number;
}

export type Measured = Awaited<ReturnType<typeof measure>>["measured"];

const STOCK_CHUNK = 128;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function time(loaded: LoadedModel, tokens: number[], context: number) {
  const { signal } = new AbortController();
  const cache = new KvCache();
  const passes: number[] = [];
  const forward: LoadedModel["forward"] = async (...pass) => {
    const began = performance.now();
    return loaded.forward(...pass).finally(() => passes.push(performance.now() - began));
  };
  const prompt = tokens.slice(0, context);
  const prefillMs = await timed(async () => {
    // Ours reads in the short passes that keep Stop quick. The others get the longer ones that suit them.
    if (loaded.rewritten)
      await new PrefixCache(forward, loaded.abilities, { tokens: [], cache }).logitsAfter(prompt, signal);
    while (cache.length < context)
      await forward(cache, prompt.slice(cache.length, cache.length + STOCK_CHUNK), 1);
  });

  async function medianPass(length: number) {
    const times = [];
    for (let round = 0; round < 9; round++) {
      cache.length = context;
      times.push(await timed(() => loaded.forward(cache, tokens.slice(context, context + length), 1)));
    }
    return times.sort((a, b) => a - b)[4]!;
  }

  return {
    prefillTokensPerSecond: (1000 * context) / prefillMs,
    longestPassMs: Math.max(...passes),
    oneTokenMs: await medianPass(1),
    eightTokensMs: await medianPass(8),
  };
}

function logTotal(logits: Float32Array): number {
  const peak = logits.reduce((a, b) => Math.max(a, b));
  return peak + Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit - peak), 0));
}

async function score({ forward, abilities }: LoadedModel, tokens: number[]): Promise<Float32Array[]> {
  const logProbabilities = [];
  for (const cache = new KvCache(); cache.length < tokens.length;) {
    const chunk = tokens.slice(cache.length, cache.length + Math.min(64, abilities.longestPass));
    for (const logits of await forward(cache, chunk, chunk.length)) {
      const total = logTotal(logits);
      logProbabilities.push(logits.map((logit) => logit - total));
    }
  }
  return logProbabilities;
}

async function measure({ threads, context, scored, ...setup }: Order) {
  const { loaded, vocabulary, loadMs } = await openServed(setup, threads);
  const text = vocabulary.encode(vocabulary.chat(CONVERSATION));
  const tokens = Array.from({ length: Math.max(context + 8, scored) }, (_, at) => text[at % text.length]!);
  const measured = { loadMs, ...(context > 0 && (await time(loaded, tokens, context))), heapMiB: heapMiB() };
  return { measured, logProbabilities: await score(loaded, tokens.slice(0, scored)) };
}

onmessage = ({ data }: MessageEvent<Order>) => {
  measure(data).then(
    (result) => postMessage(result),
    (error: unknown) => postMessage({ error: String(error) }),
  );
};
