import {
  AutoModelForCausalLM,
  env,
  LogLevel,
  PretrainedConfig,
  type PreTrainedModel,
} from "@huggingface/transformers";
import { ModelError } from "../models/files";
import { createMutex } from "../shared/mutex";
import type { Dtype } from "../types/diagnostic";
import type { Backend } from "../onnx/rewrite";
import type { GraphFiles } from "../onnx/write";

const DEVICES = { wasm: "wasm", webgpu: "webgpu", native: "cpu" } as const;

interface StartOptions {
  readonly backend: Backend;
  readonly dtype: Dtype | "q8";
  readonly threads?: number;
  /** Whether the graph has nothing left for the runtime to fold or fuse. */
  readonly isFinal: boolean;
}

/** Throws unless transformers.js knows a parsed config's kind of model as one that writes text. */
export function checkModelType(config: unknown): void {
  const { model_type: type } = Object(config) as { model_type?: string };
  if (type && AutoModelForCausalLM.supports(type)) return;
  throw new ModelError(
    `the model_type in its config.json is ${type ? `"${type}", which is unknown` : "missing"}.`,
  );
}

/** Sums in half precision overflow on some drivers. */
const WEBGPU = { name: "webgpu", enableMatmulFp32Accumulation: true };

const withLock = createMutex();

/** The graph is handed over through the global `env`, so two models that started together would get the same one. */
export const startModel = (...model: Parameters<typeof startAlone>) => withLock(() => startAlone(...model));

/** Has transformers.js start a model from bytes in hand, with no way to reach the network. */
async function startAlone(
  config: object,
  files: GraphFiles,
  { backend, dtype, threads, isFinal }: StartOptions,
): Promise<PreTrainedModel> {
  const before = { ...env };
  Object.assign(env, {
    // transformers.js's error log prints a failed pass's inputs, which are the visitor's words.
    logLevel: LogLevel.NONE,
    allowLocalModels: false,
    useWasmCache: false,
    useCustomCache: true,
    customCache: {
      match: (url: string) =>
        Promise.resolve(
          new Response(url.endsWith(".onnx") ? (files.graph as Uint8Array<ArrayBuffer>) : "{}"),
        ),
      put: () => Promise.resolve(),
    },
    // A failure in `match` is swallowed, and the file is then fetched from the hub.
    fetch: () => Promise.reject(new Error("The engine never downloads.")),
  });
  try {
    return await AutoModelForCausalLM.from_pretrained("stored/model", {
      config: new PretrainedConfig(config),
      device: DEVICES[backend],
      dtype,
      use_external_data_format: false,
      session_options: {
        externalData: files.externalData,
        ...(threads && { intraOpNumThreads: threads }),
        ...(backend === "webgpu" && { executionProviders: [WEBGPU] }),
        // Higher optimisation levels fuse nothing on WASM, yet take a fifth of the start-up time.
        ...(backend === "wasm" && { graphOptimizationLevel: isFinal ? "disabled" : "basic" }),
      },
    });
  } finally {
    // Under Node, `env` is shared with the rest of the program.
    Object.assign(env, before, { logLevel: LogLevel.NONE });
  }
}
