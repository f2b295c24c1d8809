import { env } from "@huggingface/transformers";
import { readMetadata } from "../../src/engine/metadata";
import { loadModel, type LoadModelOptions } from "../../src/engine/load-model";
import { contentsOf, type Folder } from "../../src/models/required-files";
import { CONVERSATION } from "./text";

export type Setup = Pick<LoadModelOptions, "backend" | "dtype" | "rewrite">;

const SERVED: Folder = {
  has: async (path) => (await fetch(`/model/${path}`, { method: "HEAD" })).ok,
  async json(path) {
    const response = await fetch(`/model/${path}`);
    return response.ok ? ((await response.json()) as unknown) : undefined;
  },
};

/** Opens the model that is served at /model, on the runtime at /runtime. */
export async function openServed(setup: Setup, threads: number) {
  const runtime = `/runtime/ort-wasm-simd-threaded${setup.backend === "webgpu" ? ".asyncify" : ""}`;
  const wasmPaths = { mjs: `${runtime}.mjs`, wasm: `${runtime}.wasm` };
  Object.assign(env.backends.onnx.wasm!, { wasmPaths, numThreads: threads });
  const files = new Map<string, Blob>();
  for (const path of (await contentsOf(SERVED, setup.dtype)).paths)
    files.set(path, await (await fetch(`/model/${path}`)).blob());
  const { config, vocabulary } = await readMetadata(files);
  const sample = vocabulary.encode(vocabulary.chat(CONVERSATION));

  const start = performance.now();
  const { signal } = new AbortController();
  const loaded = await loadModel({ ...setup, files, signal, onProgress: () => undefined }, config, sample);
  return { loaded, vocabulary, loadMs: performance.now() - start };
}
