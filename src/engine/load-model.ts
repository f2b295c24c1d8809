import type { Dtype } from "../types/diagnostic";
import { nodesOf } from "../onnx/builder";
import { takesLengthFromMask } from "../onnx/kv-delta";
import { readGraph } from "../onnx/read";
import { isRecognised, rewrite, type Backend } from "../onnx/rewrite";
import { bytesOf } from "../onnx/protobuf";
import { writeGraph, type GraphFiles } from "../onnx/write";
import {
  blamingFiles,
  isConverted,
  isPageModel,
  ModelError,
  requireFile,
  type ModelFiles,
} from "../models/files";
import { createForward, type Forward, type GraphTraits } from "./forward-pass";
import { freeOnceCopied } from "./hand-over";
import {
  CPU_PASS_CHECKS,
  GPU_PASS_CHECKS,
  ONE_TERM_TOLERANCE,
  refusingNaN,
  selfCheck,
  type Abilities,
} from "./self-check";
import { checkModelType, startModel } from "./onnx-session";

/** Gives the result that `check` had for this graph before, or else runs it. */
export type RememberCheck = (graph: Uint8Array, check: () => Promise<Abilities>) => Promise<Abilities>;

export interface LoadModelOptions {
  readonly files: ModelFiles;
  readonly backend: Backend;
  /** Which graph of an export to open. A converted model has only one. */
  readonly dtype: Dtype;
  /** False runs the graph untouched. */
  readonly rewrite: boolean;
  /** For the `native` backend, which otherwise takes every core. WASM's threads are set for the whole runtime. */
  readonly threads?: number;
  /** For a rewritten graph. An untouched one may hold all its weights, and is too large to compare. */
  readonly rememberCheck?: RememberCheck;
  readonly signal: AbortSignal;
  readonly onProgress: (progress: number) => void;
}

export interface LoadedModel {
  readonly forward: Forward;
  readonly abilities: Abilities;
  readonly rewritten: boolean;
  /** How many quantised products the rewrites had to leave on WASM's slow kernel. */
  readonly slowProducts?: number;
  readonly release: () => Promise<unknown>;
}

/** The rewritten graph did not start. The runtime is now unusable, so only a new worker can try the untouched one. */
export class RewriteError extends Error {
  override name = "RewriteError";
}

/** Under Node no worker ends with a failed start, so a session that is not released stays in memory. */
export async function releasingOnFailure<T>(
  release: LoadedModel["release"],
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    // A runtime that has failed may fail to release too, and the first fault is the one to report.
    await release().catch(() => undefined);
    throw error;
  }
}

/** Rewrites the graph, starts it, and checks on `sample` that its long passes and rollback are correct. */
export async function loadModel(
  options: LoadModelOptions,
  config: object,
  sample: readonly number[],
): Promise<LoadedModel> {
  const { files, backend, signal, onProgress } = options;
  const dtype = isConverted(config) ? "q8" : options.dtype;
  const file = requireFile(files, `onnx/model_${dtype}.onnx`);
  checkModelType(config);
  const graph = await blamingFiles("graph", () =>
    readGraph(file, (name) => requireFile(files, `onnx/${name}`)),
  );
  if (graph.outputs.some(({ name }) => !/^(logits|present\.\d+\.(key|value))$/.test(name))) {
    throw new ModelError("it keeps a state other than keys and values.");
  }
  const lengthFromMask = takesLengthFromMask(graph);
  // The page model was trained with its activations rounded to one term. A GPU does not round them.
  const terms = isPageModel(config) && backend !== "webgpu" ? 1 : 2;

  async function start(graphFiles: GraphFiles, traits: GraphTraits, rewritten: boolean) {
    signal.throwIfAborted();
    const tolerance = rewritten && terms === 1 ? ONE_TERM_TOLERANCE : undefined;
    const remember = rewritten ? options.rememberCheck : undefined;
    const isFinal = dtype === "q8" && traits.newRowsOnly;
    const model = await startModel(config, graphFiles, { backend, dtype, threads: options.threads, isFinal });
    // The runtime has copied the weights, but its session options would keep ours in memory.
    for (const weights of graphFiles.externalData) weights.data = new Uint8Array();
    onProgress(0.9);
    const forward = createForward(model, traits);
    const checks = backend === "webgpu" ? GPU_PASS_CHECKS : CPU_PASS_CHECKS;
    const release = () => model.dispose();
    return releasingOnFailure(release, async () => {
      const check = () =>
        selfCheck(forward, sample, checks, ({ onGpu }) => lengthFromMask || !onGpu, tolerance);
      const abilities = await (remember?.(graphFiles.graph, check) ?? check());
      if (traits.newRowsOnly && !abilities.rollsBack) throw new Error("It misreads a cache with spare rows.");
      return { forward: refusingNaN(forward), abilities, rewritten, release };
    });
  }

  if (!options.rewrite || !isRecognised(graph))
    return start(await untouched(files, dtype), { lengthFromMask, newRowsOnly: false }, false);
  try {
    const onRewritten = (done: number) => {
      signal.throwIfAborted();
      onProgress(0.7 * done);
    };
    const traits = await rewrite(graph, backend, onRewritten, terms);
    const graphFiles = await writeGraph(graph);
    if (backend === "wasm") freeOnceCopied(graph);
    graph.tensors.clear();
    const loaded = await start(graphFiles, { ...traits, lengthFromMask }, true);
    const slowProducts = backend === "wasm" ? nodesOf(graph, "MatMulNBits").length : 0;
    return { ...loaded, slowProducts };
  } catch (cause) {
    signal.throwIfAborted();
    throw new RewriteError(`The rewritten graph did not start: ${String(cause)}`, { cause });
  }
}

async function untouched(files: ModelFiles, dtype: string): Promise<GraphFiles> {
  const path = `onnx/model_${dtype}.onnx`;
  const beside = [...files].filter(([name]) => name.startsWith(path) && name !== path);
  return {
    graph: await bytesOf(requireFile(files, path)),
    externalData: await Promise.all(
      beside.map(async ([name, file]) => ({ path: name.slice("onnx/".length), data: await bytesOf(file) })),
    ),
  };
}
