import { asyncScheduler, concatMap, merge, observeOn, tap } from "rxjs";
import { announceChange, storeChanges$ } from "../../store/changes";
import { readManifest, removeSource } from "../../store/database";
import type { LocalProvider, Prompt } from "../../types/provider";
import type { ModelChoice } from "../../types/widget";
import { describeModel } from "../../models/catalogue";
import { storedDtype } from "../../worker/protocol";
import { createOperations } from "./operations";
import { checkOptions, offeredModels, type TransformersProviderOptions } from "./options";
import { rising, toPromise } from "./promises";
import { createSizes } from "./sizes";
import { createSupervisor } from "./supervisor";
import { createSurvey, type Plan } from "./survey";
import { toAvailability, toChoice } from "./views";

export type { TransformersProviderOptions } from "./options";

/** A request also holds a signal and a function, which cannot be posted. */
const promptOf = ({ system, messages, tools, lastingTools, today, trace }: Prompt) => ({
  system,
  messages,
  tools,
  lastingTools,
  today,
  trace,
});

/** Runs a model in a worker, on WebGPU or WebAssembly, and keeps its files in IndexedDB. */
export function createTransformersProvider(options: TransformersProviderOptions = {}): LocalProvider {
  checkOptions(options);
  const { first, ids } = offeredModels(options);
  const sizes = createSizes();
  const survey = createSurvey(options, sizes.sizeOf);
  const supervisor = createSupervisor(options.worker);
  const { download, load, run } = createOperations(supervisor, plan, options);
  let selected = first;
  let choices: readonly ModelChoice[] = [];

  const outlookOf = (id: string, ask: boolean) => survey(id, supervisor.health().gpuFailed, ask);

  async function plan(ask: boolean): Promise<Plan> {
    const outlook = await outlookOf(selected, ask);
    if (typeof outlook === "string") throw new Error(outlook);
    return outlook;
  }

  /** A loaded model keeps its files on disk, even after another tab has removed them. */
  async function releaseIfRemoved() {
    const loaded = supervisor.loaded();
    if (loaded && !(await readManifest([loaded.source, storedDtype(loaded)]))?.whole) supervisor.release();
  }

  async function availability() {
    const id = selected;
    const outlook = await outlookOf(id, true);
    const stored = typeof outlook !== "string" && outlook.stored;
    // A return visit asks the network for nothing, not even for the sizes of the other models.
    const choiceOf = async (other: string) =>
      toChoice(other, other === id ? outlook : await outlookOf(other, !stored), other === id);
    if (typeof document !== "undefined") choices = await Promise.all(ids.map(choiceOf));
    await releaseIfRemoved();
    return toAvailability(outlook, !!supervisor.loaded(), supervisor.health().gpuFailed);
  }

  return {
    id: "transformers",
    label: "transformers.js",
    get broken() {
      return supervisor.broken();
    },
    diagnostics$: supervisor.diagnostics$.asObservable(),
    // After the failure itself has been reported, so that the offer of a download is what stays.
    changes$: merge(storeChanges$, sizes.late$, supervisor.setbacks$.pipe(observeOn(asyncScheduler))),
    availability,
    models: () => choices,

    async prepare(onProgress, signal) {
      const report = rising(onProgress);
      // Firefox asks the visitor, who need not answer before the download starts.
      void (globalThis.navigator as Partial<Navigator> | undefined)?.storage?.persist().catch(() => false);
      const prepared$ = download({ onProgress: report }).pipe(
        tap(() => report(1)),
        concatMap(() => load({})),
      );
      await toPromise(prepared$, signal);
      // Any sooner, and a model that then failed to load would already show as ready.
      announceChange();
    },
    load: (onProgress, signal) =>
      toPromise(load({ onProgress: rising(onProgress) }), signal).then(() => undefined),
    fits: (prompt) => toPromise(run((setup) => ({ type: "fits", setup, prompt: promptOf(prompt) }))),
    warm: (opening, signal) =>
      toPromise(
        run((setup) => ({ type: "warm", setup, opening })),
        signal,
      ),
    async generate(request) {
      const model = selected;
      const generation$ = run((setup) => ({ type: "generate", setup, prompt: promptOf(request) }), request);
      return { ...(await toPromise(generation$, request.signal)), model };
    },

    selectModel(id) {
      if (!ids.includes(id)) throw new Error(`Unknown model "${id}". The choices are: ${ids.join(", ")}.`);
      if (id === selected) return;
      selected = id;
      supervisor.release();
      supervisor.forgive();
    },
    async removeModel(id) {
      await removeSource(describeModel(id).source);
      await releaseIfRemoved();
      announceChange();
    },
    dispose: supervisor.release,
  };
}
