import { sentenceOf } from "../shared/wording/cause";
import { isOutOfMemory } from "../models/device-fault";
import { ModelError } from "../models/files";
import { announceChange } from "../storage/tab-broadcast";
import { distrust } from "../storage/unverified-files";
import type { Key } from "../storage/manifest";
import { forgetComputed, prefixStore } from "../storage/openings";
import { auditFiles, NotStoredError, openFiles } from "../storage/read-files";
import { downloadRuntime } from "./downloads";
import type { Engine } from "../engine/engine";
import { loadEngine, RewriteError } from "./configure-runtime";
import { type Fault, type Setup, storedDtype, WorkerError, type WorkerJob } from "./protocol";
import { rememberedCheck } from "./remembered-check";
import { importRuntimeScript, runtimeRemote } from "./runtime";
import { createMutex } from "../shared/mutex";

const isHarmless = (error: unknown, signal: AbortSignal) =>
  // A lost GPU also rejects with an AbortError, so the name alone does not show a cancellation.
  (signal.aborted && error === signal.reason) ||
  (error instanceof Error &&
    (error.name === "PromptTooLongError" || (signal.aborted && error.name === "AbortError")));

/** transformers.js repeats its first failure for ever, so any other error of the engine's ends the worker. */
const fatal = (fault: Fault, error: unknown) => new WorkerError(fault, sentenceOf(error, "model.failed"));

function loadFault(error: unknown): Fault {
  if (error instanceof RewriteError) return "rewrite";
  if (error instanceof ModelError) return "unusable";
  return isOutOfMemory(error) ? "memory" : "load";
}

/** `isNew` says that the files have only just been downloaded. Older ones may well have worked before. */
async function start(
  setup: Setup,
  isNew: boolean,
  job: WorkerJob,
  report: WorkerJob["report"],
): Promise<Engine> {
  const { source, device, dtype, converted, rewrite, maxInputTokens } = setup;
  const { signal } = job;
  const key: Key = [source, storedDtype(setup)];
  const runtime = runtimeRemote(setup);

  const files = await openFiles(key, signal);
  await downloadRuntime(setup, job);
  const binary = new Blob([...(await openFiles(runtime.key, signal)).values()]);
  const script = await importRuntimeScript(device);
  try {
    return await loadEngine({
      ...{ files, device, dtype, converted, rewrite, maxInputTokens, signal },
      runtime: { script, binary },
      // A GPU's driver can change unseen, so it is checked at every load. It also reads a prompt too fast to store one.
      ...(device === "wasm" && {
        prefixes: prefixStore(key),
        rememberCheck: rememberedCheck(key, runtime.key[1]),
      }),
      onProgress: (progress) => report({ type: "progress", progress, stage: "starting" }),
      onDiagnostic: (diagnostic) => report({ type: "diagnostic", diagnostic }),
    });
  } catch (error) {
    if (isHarmless(error, signal)) throw error;
    const damage = await findDamage(setup, signal);
    if (damage) throw damage;
    const fault = loadFault(error);
    if (fault !== "unusable" || !isNew) throw fatal(fault, error);
    // The disk holds just what the server sent, so the server's copy was wrong, and may since have been mended.
    await distrust(key, signal);
    announceChange();
    throw fatal("damage", error);
  }
}

/** Damaged files would otherwise fail the same way on every visit. */
async function findDamage(setup: Setup, signal: AbortSignal): Promise<WorkerError | undefined> {
  try {
    await auditFiles([setup.source, storedDtype(setup)], signal);
    await auditFiles(runtimeRemote(setup).key, signal);
  } catch (error) {
    if (error instanceof NotStoredError) return fatal("damage", error);
  }
  return undefined;
}

/** Holds the worker's one engine, and gives it to one job at a time. */
export function createEngineHost() {
  let loaded: { readonly setup: string; readonly engine: Engine } | undefined;
  let current: WorkerJob | undefined;
  let downloaded: string | undefined;
  const withLock = createMutex();

  async function unload() {
    const engine = loaded?.engine;
    loaded = undefined;
    await engine?.dispose();
  }

  async function engineFor(setup: Setup, job: WorkerJob): Promise<Engine> {
    const wanted = JSON.stringify(setup);
    if (loaded?.setup === wanted) return loaded.engine;
    await unload();
    const isNew = downloaded === setup.source;
    downloaded = undefined;
    // The engine outlives the job that loads it, and reports to whichever is running.
    loaded = { setup: wanted, engine: await start(setup, isNew, job, (update) => current?.report(update)) };
    return loaded.engine;
  }

  return {
    unload: () => withLock(unload),
    onDownloaded: ({ source }: Setup) => void (downloaded = source),
    use: <T>(setup: Setup, job: WorkerJob, work: (engine: Engine) => T | Promise<T>) =>
      withLock(async () => {
        current = job;
        const engine = await engineFor(setup, job);
        try {
          return await work(engine);
        } catch (error) {
          if (isHarmless(error, job.signal)) throw error;
          // The next load is then checked again, which is how damaged weights are found.
          await forgetComputed([setup.source, storedDtype(setup)]).catch(() => undefined);
          throw fatal("run", error);
        }
      }, job.signal),
  };
}
