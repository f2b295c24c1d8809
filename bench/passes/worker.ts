import { heapMiB } from "../heap";
import { env } from "@huggingface/transformers";
import { KvCache } from "../../src/worker/engine/kv-cache";
import { logTotal } from "../../src/worker/engine/logits";
import { describeModel } from "../../src/worker/engine/model-files";
import { openNetwork } from "../../src/worker/engine/open-network";
import { TokenLog } from "../../src/worker/engine/token-log";
import { CONVERSATION } from "./text";

export interface Order {
  readonly rewrite: boolean;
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

const FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model_q4.onnx"];
const STOCK_CHUNK = 128;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function measure({ rewrite, threads, context, scored }: Order) {
  const runtime = "/runtime/ort-wasm-simd-threaded";
  Object.assign(env.backends.onnx.wasm!, {
    wasmPaths: { mjs: `${runtime}.mjs`, wasm: `${runtime}.wasm` },
    numThreads: threads,
  });
  const files = new Map<string, Blob>();
  for (const path of FILES) files.set(path, await (await fetch(`/model/${path}`)).blob());
  const { config, vocabulary } = await describeModel(files);
  const text = vocabulary.encode(vocabulary.chat(CONVERSATION));
  const tokens = Array.from({ length: context + 8 }, (_, at) => text[at % text.length]!);

  const { signal } = new AbortController();
  const start = performance.now();
  const network = await openNetwork(
    { files, target: "wasm", dtype: "q4", rewrite, signal, onProgress() {} },
    config,
    text,
  );
  const loadMs = performance.now() - start;

  const cache = new KvCache();
  const passes: number[] = [];
  const forward: typeof network.forward = async (...pass) => {
    const began = performance.now();
    return network.forward(...pass).finally(() => passes.push(performance.now() - began));
  };
  const prefillMs = await timed(async () => {
    // Ours reads in the short passes that keep Stop quick. The stock graph gets the longer ones that suit it.
    if (rewrite)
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
    const chunk = tokens.slice(cache.length, Math.min(cache.length + 64, scored));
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
