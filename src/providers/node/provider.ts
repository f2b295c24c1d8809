import { createRequire } from "node:module";
import { defer, Subject } from "rxjs";
import { messageOf } from "../../shared/errors";
import { checkOptions, COUNT, isText, type Rules } from "../../shared/options";
import { DEFAULT_MODEL } from "../../models/catalogue";
import { DOWNLOAD_SHARE, rising, spanOf } from "../progress";
import { toPromise } from "../../shared/operators/to-promise";
import type { Diagnostic } from "../../types/diagnostic";
import type { LocalProvider, OnProgress } from "../../types/provider";
import type { Engine } from "../../engine/engine";
import { createMutex } from "../../shared/mutex";
import { DTYPE, inspectFolder, openFiles } from "./folder";
import { findModel, prepareModel } from "./runnable-folder";

export interface NodeProviderOptions {
  /** `PAGE_MODEL`, a hub id, or the path of a folder with safetensors, an adapter or an ONNX model. `DEFAULT_MODEL` by default. */
  readonly model?: string;
  /** The longest prompt, in tokens. */
  readonly maxInputTokens?: number;
  /** How many cores a pass may use. All of them by default; fewer are faster when other programs are busy. */
  readonly threads?: number;
  /** Where hub models and conversions are kept. By default the cache that Hugging Face's own tools share. */
  readonly cacheDir?: string;
}

const OPTION_RULES: Rules<NodeProviderOptions> = {
  model: ["a hub id or a folder's path", isText],
  maxInputTokens: COUNT,
  threads: COUNT,
  cacheDir: ["a folder's path", (value) => typeof value === "string"],
};

const PEER = "@huggingface/transformers";

export function requirePeer(): void {
  try {
    createRequire(import.meta.url).resolve(PEER);
  } catch (cause) {
    throw new Error(`Running a model under Node needs ${PEER}. Install it: npm install ${PEER}@4`, { cause });
  }
}

/** Runs the browser's engine in this process, on onnxruntime-node. */
export function createNodeProvider(options: NodeProviderOptions = {}): LocalProvider {
  checkOptions("createNodeProvider", options, OPTION_RULES);
  const { model = DEFAULT_MODEL, maxInputTokens, threads, cacheDir } = options;
  const diagnostics$ = new Subject<Diagnostic>();
  let engine: Engine | undefined;
  const withLock = createMutex();

  /** A cancelled caller is let go at once, but its pass runs on, and the next in line must wait for that. */
  function exclusive<T>(work: (signal: AbortSignal) => Promise<T>, signal = new AbortController().signal) {
    const result$ = defer(() => withLock(() => work(signal), signal));
    return toPromise(result$, signal);
  }

  function findFolder() {
    requirePeer();
    return findModel(model, { cacheDir });
  }

  async function loaded(signal: AbortSignal, onProgress: OnProgress = () => undefined): Promise<Engine> {
    if (engine) return engine;
    const folder = await findFolder();
    if (!folder) throw new Error(`${model} has not been downloaded or converted: call prepare() first.`);
    // Imported late, so that a missing peer is a message and not a failed import of this whole entry.
    const { openEngine } = await import("../../engine/open-engine");
    const files = await openFiles((await inspectFolder(folder)).files);
    const onDiagnostic = (diagnostic: Diagnostic) => diagnostics$.next(diagnostic);
    const settings = { files, maxInputTokens, threads, signal, onProgress, onDiagnostic };
    const open = (rewrite: boolean) => openEngine({ ...settings, backend: "native", dtype: DTYPE, rewrite });
    engine = await open(true).catch((error: unknown) => {
      if (!(error instanceof Error) || error.name !== "RewriteError") throw error;
      onDiagnostic({ type: "fallback", from: "rewrite", reason: error.message });
      return open(false);
    });
    return engine;
  }

  async function prepare(report: OnProgress, signal: AbortSignal) {
    const share = (await findFolder()) ? 0 : DOWNLOAD_SHARE;
    if (share) await prepareModel(model, { cacheDir, signal, onProgress: spanOf(report, 0, share) });
    await loaded(signal, spanOf(report, share, 1));
    report(1);
  }

  return {
    id: "node",
    label: "ONNX Runtime for Node",
    onDevice: true,
    diagnostics$: diagnostics$.asObservable(),
    async availability() {
      try {
        if (engine) return { state: "available" };
        return { state: "needs-download", cached: (await findFolder()) !== undefined };
      } catch (error) {
        return { state: "unavailable", reason: messageOf(error) };
      }
    },
    prepare: (onProgress, signal) => exclusive((signal) => prepare(rising(onProgress), signal), signal),
    async load(onProgress, signal) {
      await exclusive((signal) => loaded(signal, rising(onProgress)), signal);
    },
    fits: (prompt) => exclusive(async (signal) => (await loaded(signal)).fits(prompt)),
    warm: (prefix, signal, onRead) =>
      exclusive(async () => (await loaded(signal)).warm(prefix, signal, onRead), signal),
    generate({ signal, onToken = () => undefined, onRead, ...prompt }) {
      const generate = async () => (await loaded(signal)).generate(prompt, signal, onToken, onRead);
      return exclusive(async () => ({ ...(await generate()), model }), signal);
    },
    dispose() {
      exclusive(async () => {
        const old = engine;
        engine = undefined;
        await old?.dispose();
      }).catch(console.error);
    },
  };
}
