import { createHash } from "node:crypto";
import { onTestFinished, vi } from "vitest";
import { visit } from "../../support/fake-browser.js";
import { modelFiles, noise } from "../../support/model-server.js";
import { createTransformersProvider } from "../../../src/providers/transformers";
import { loadEngine, RewriteError } from "../../../src/worker/configure-runtime";
import { serve } from "../../../src/worker/serve";

vi.mock("../../../src/worker/configure-runtime", () => ({
  loadEngine: vi.fn(),
  checkModelType: vi.fn(),
  RewriteError: class extends Error {},
}));
vi.mock("../../../src/worker/runtime", async (original) => ({
  ...(await original()),
  importRuntimeScript: async (device) => `/${device}.js`,
}));

export const engineModule = { loadEngine, RewriteError };

export const PROMPT = { system: "Help.", messages: [{ role: "user", content: "Hello" }], tools: [] };

export const gpu = ({ f16 = true, software = false, maxBuffer = 2 ** 31 } = {}) => ({
  requestAdapter: async () => ({
    features: new Set(f16 ? ["shader-f16"] : []),
    info: { isFallbackAdapter: software },
    limits: { maxBufferSize: 2 ** 32, maxStorageBufferBindingSize: maxBuffer },
  }),
});

/** The worker's real code in this thread, behind cloned and delayed messages. */
export class InlineWorker extends EventTarget {
  terminated = false;
  #inside = new EventTarget();

  constructor() {
    super();
    serve({
      addEventListener: (type, listener) => this.#inside.addEventListener(type, listener),
      postMessage: (data) => this.#deliver(this, data),
    });
  }

  #deliver(target, message) {
    const data = structuredClone(message);
    setImmediate(() => this.terminated || target.dispatchEvent(new MessageEvent("message", { data })));
  }

  postMessage(data) {
    this.#deliver(this.#inside, data);
  }

  terminate() {
    this.terminated = true;
  }
}

export function serveRuntime(binary) {
  const described = {
    path: "ort.wasm",
    size: binary.length,
    sha256: createHash("sha256").update(binary).digest("hex"),
  };
  vi.stubGlobal("RUNTIME_BINARIES", { wasm: described, webgpu: described });
  serveRuntime.binary = binary;
}

/** A site with a model's folder, a scripted engine, and `open()` for each visit to it. */
export async function setUp(files = modelFiles()) {
  const host = await visit(files, (request, response) =>
    request.url === "/runtime/ort.wasm" ? response.end(serveRuntime.binary) : response.writeHead(404).end(),
  );
  serveRuntime(noise(64));
  vi.stubGlobal("Worker", InlineWorker);

  const engine = {
    fits: vi.fn(() => true),
    warm: vi.fn(async () => undefined),
    generate: vi.fn(async (_, __, onToken) => (onToken("H"), onToken("i"), { text: "Hi" })),
    dispose: vi.fn(async () => undefined),
  };
  loadEngine.mockReset().mockResolvedValue(engine);

  const workers = [];
  const worker = () => workers[workers.push(new InlineWorker()) - 1];

  function open(options) {
    const provider = createTransformersProvider({
      model: "/model/",
      runtimeUrl: "/runtime",
      worker,
      ...options,
    });
    const diagnostics = [];
    provider.diagnostics$.subscribe((diagnostic) => diagnostics.push(diagnostic));
    onTestFinished(() => provider.dispose());
    return {
      provider,
      diagnostics,
      fallbacks: () => diagnostics.filter(({ type }) => type === "fallback"),
      ask: (more) => provider.generate({ ...PROMPT, signal: new AbortController().signal, ...more }),
    };
  }

  async function openReady(options) {
    const opened = open(options);
    await opened.provider.prepare(() => undefined);
    return opened;
  }

  return {
    host,
    engine,
    workers,
    open,
    openReady,
    alive: () => workers.filter(({ terminated }) => !terminated),
  };
}
