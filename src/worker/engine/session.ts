import {
  AutoModelForCausalLM,
  env,
  LogLevel,
  PretrainedConfig,
  type PreTrainedModel,
} from "@huggingface/transformers";
import type { Dtype } from "../../types/diagnostic";
import type { Target } from "../graph/rewrite";
import type { GraphFiles } from "../graph/write";

const DEVICES = { wasm: "wasm", webgpu: "webgpu", native: "cpu" } as const;

/** Has transformers.js start a model from bytes in hand, with no way to reach the network. */
export async function startModel(
  config: object,
  files: GraphFiles,
  target: Target,
  dtype: Dtype,
): Promise<PreTrainedModel> {
  const before = { ...env };
  Object.assign(env, {
    // Its error log prints a failed pass's inputs, which are the visitor's words.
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
      device: DEVICES[target],
      dtype,
      use_external_data_format: false,
      session_options: {
        externalData: files.externalData,
        // The further levels find nothing to fuse on WASM, and take a fifth of the start looking.
        ...(target === "wasm" && { graphOptimizationLevel: "basic" }),
      },
    });
  } finally {
    // Under Node, `env` is shared with the rest of the program.
    Object.assign(env, before, { logLevel: LogLevel.NONE });
  }
}
