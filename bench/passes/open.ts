import { AutoModelForCausalLM, env } from "@huggingface/transformers";
import { createForward } from "../../src/engine/forward-pass";
import { KvCache } from "../../src/engine/kv-cache";
import { readMetadata } from "../../src/engine/metadata";
import { loadModel, type LoadedModel, type LoadModelOptions } from "../../src/engine/load-model";
import { contentsOf, type Folder } from "../../src/models/required-files";
import { CONVERSATION } from "./text";

export type Setup = Pick<LoadModelOptions, "backend" | "dtype" | "rewrite"> & { readonly isPeer?: boolean };

const SERVED: Folder = {
  has: async (path) => (await fetch(`/model/${path}`, { method: "HEAD" })).ok,
  async json(path) {
    const response = await fetch(`/model/${path}`);
    return response.ok ? ((await response.json()) as unknown) : undefined;
  },
};

/** Loads the model at /peer as transformers.js does by default. Like ours, it has run a few tokens when it is ready. */
async function loadPeer(sample: readonly number[]): Promise<LoadedModel> {
  Object.assign(env, {
    remoteHost: location.origin,
    remotePathTemplate: "{model}/",
    allowLocalModels: false,
    useBrowserCache: false,
    useWasmCache: false,
  });
  const model = await AutoModelForCausalLM.from_pretrained("peer", { device: "wasm", dtype: "q8" });
  const forward = createForward(model, { newRowsOnly: false, lengthFromMask: true });
  const cache = new KvCache();
  for (const length of [1, 1, 2, 2]) await forward(cache, sample.slice(0, length), 1);
  return {
    forward,
    abilities: { longestPass: Infinity, rollsBack: true },
    rewritten: false,
    release: () => model.dispose(),
  };
}

/** Opens the model that is served at /model, or the peer's, on the runtime at /runtime. */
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
  const loaded = setup.isPeer
    ? await loadPeer(sample)
    : await loadModel({ ...setup, files, signal, onProgress: () => undefined }, config, sample);
  return { loaded, vocabulary, loadMs: performance.now() - start };
}
