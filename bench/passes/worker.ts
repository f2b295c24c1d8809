import { heapMiB } from "../heap";
import { KvCache } from "../../src/worker/engine/kv-cache";
import { logTotal } from "../../src/worker/engine/logits";
import { TokenLog } from "../../src/worker/engine/token-log";
import { openServed, type Setup } from "./open";
import { CONVERSATION } from "./text";

export interface Order extends Setup {
  readonly threads: number;
  readonly context: number;
  /** How many of the first tokens to return log-probabilities for. */
  readonly scored: number;
}

export interface Measured {
  readonly loadMs: number;
  readonly prefillTokensPerSecond: number;
  readonly longestPassMs: number;
  readonly oneTokenMs: number;
  readonly eightTokensMs: number;
  readonly heapMiB: number;
}

const STOCK_CHUNK = 128;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function measure({ threads, context, scored, ...setup }: Order) {
  const { network, vocabulary, loadMs } = await openServed(setup, threads);
  const text = vocabulary.encode(vocabulary.chat(CONVERSATION));
  const tokens = Array.from({ length: context + 8 }, (_, at) => text[at % text.length]!);

  const { signal } = new AbortController();
  const cache = new KvCache();
  const passes: number[] = [];
  const forward: typeof network.forward = async (...pass) => {
    const began = performance.now();
    return network.forward(...pass).finally(() => passes.push(performance.now() - began));
  };
  const prefillMs = await timed(async () => {
    // Ours reads in the short passes that keep Stop quick. The stock graph gets the longer ones that suit it.
    if (setup.rewrite)
      await new TokenLog(forward, network.abilities, { tokens: [], cache }).logitsAfter(
        tokens.slice(0, context),
        signal,
      );
    while (cache.length < context)
      await forward(cache, tokens.slice(cache.length, Math.min(cache.length + STOCK_CHUNK, context)), 1);
  });

  async function medianPass(length: number) {
    const times = [];
    for (let round = 0; round < 7; round++) {
      cache.length = context;
      times.push(await timed(() => network.forward(cache, tokens.slice(context, context + length), 1)));
    }
    return times.sort((a, b) => a - b)[3]!;
  }

  const measured: Measured = {
    loadMs,
    prefillTokensPerSecond: (1000 * context) / prefillMs,
    longestPassMs: Math.max(...passes),
    oneTokenMs: await medianPass(1),
    eightTokensMs: await medianPass(8),
    heapMiB: heapMiB(),
  };

  const logProbabilities = [];
  for (cache.length = 0; cache.length < scored;) {
    const chunk = tokens.slice(
      cache.length,
      cache.length + Math.min(64, network.abilities.longestPass, scored - cache.length),
    );
    for (const logits of await network.forward(cache, chunk, chunk.length)) {
      const total = logTotal(logits);
      logProbabilities.push(logits.map((logit) => logit - total));
    }
  }
  return { measured, logProbabilities };
}

onmessage = ({ data }: MessageEvent<Order>) => {
  measure(data).then(
    (result) => postMessage(result),
    (error: unknown) => postMessage({ error: String(error) }),
  );
};
