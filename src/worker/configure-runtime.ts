import { env } from "@huggingface/transformers";
import type { Device } from "../types/diagnostic";
import type { Engine } from "../engine/engine";
import { openEngine, type EngineOptions } from "../engine/open-engine";

export { RewriteError } from "../engine/load-model";
export { checkModelType } from "../engine/onnx-session";

export interface LoadOptions extends Omit<EngineOptions, "backend"> {
  readonly device: Device;
  readonly converted: boolean;
  /** ONNX Runtime's build for `device`: the URL of its script, and its binary. */
  readonly runtime: { readonly script: string; readonly binary: Blob };
}

/** More threads than this gain little on so small a model, and take cores from the page. */
const MOST_THREADS = 4;

/** Sets up ONNX Runtime for this worker, which can be done only once, and opens the engine on it. */
export async function loadEngine({ device, converted, runtime, ...options }: LoadOptions): Promise<Engine> {
  const threads =
    device === "wasm" && crossOriginIsolated ? Math.min(navigator.hardwareConcurrency, MOST_THREADS) : 1;
  Object.assign(env.backends.onnx.wasm ?? {}, {
    wasmPaths: { mjs: runtime.script },
    wasmBinary: await runtime.binary.arrayBuffer(),
    numThreads: threads,
  });
  options.onDiagnostic({ type: "device", device, dtype: converted ? "q8" : options.dtype, threads });
  return openEngine({ ...options, backend: device });
}
