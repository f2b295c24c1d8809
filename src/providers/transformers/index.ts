import { asyncScheduler, concatMap, merge, observeOn, tap } from "rxjs";
import { WordedError } from "../../shared/wording";
import { announceChange, storeChanges$ } from "../../store/changes";
import { discard, readManifest, removeSource } from "../../store/database";
import type { LocalModelChoice, LocalProvider, Prompt } from "../../types/provider";
import { describeModel } from "../../models/catalogue";
import { storedDtype } from "../../worker/protocol";
import { HEALTHY } from "./health";
import { forgetInterruption, wasInterrupted } from "./interruption";
import { createOperations } from "./operations";
import { checkOptions, offeredModels, type TransformersProviderOptions } from "./options";
import { DOWNLOAD_SHARE, rising, spanOf, toPromise } from "./promises";
import { createSizes } from "./sizes";
import { createSupervisor } from "./supervisor";
import { createSurvey, isPlan, type Plan } from "./survey";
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
  let choices: readonly LocalModelChoice[] = [];
  let checks = 0;

  const outlookOf = (id: string, ask: boolean) =>
    survey(id, id === selected ? supervisor.health() : HEALTHY, ask);

  async function plan(ask: boolean): Promise<Plan> {
    const outlook = await outlookOf(selected, ask);
    if (!isPlan(outlook)) throw new WordedError(outlook);
    return outlook;
  }

  /** A loaded model keeps its files on disk, even after another tab has removed them. */
  async function releaseIfRemoved() {
    const loaded = supervisor.loaded();
    if (loaded && !(await readManifest([loaded.source, storedDtype(loaded)]))?.whole) supervisor.release();
  }

  async function availability() {
    const [id, check] = [selected, ++checks];
    const outlook = await outlookOf(id, true);
    const stored = isPlan(outlook) && outlook.stored;
    // A return visit asks the network for nothing, not even for the sizes of the other models.
    const choiceOf = async (other: string) =>
      toChoice(other, other === id ? outlook : await outlookOf(other, !stored), other === id);
    const listed = typeof document === "undefined" ? [] : await Promise.all(ids.map(choiceOf));
    // A slow check must not undo what a later one has found.
    if (check === checks) choices = listed;
    await releaseIfRemoved();
    const interrupted = stored && (await wasInterrupted(outlook.model.source));
    return toAvailability(outlook, !!supervisor.loaded(), supervisor.health(), interrupted);
  }

  return {
    id: "transformers",
    label: "transformers.js",
    onDevice: true,
    get broken() {
      return supervisor.broken()?.message;
    },
    get brokenSentence() {
      return supervisor.broken()?.sentence;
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
      const prepared$ = download({ onProgress: spanOf(report, 0, DOWNLOAD_SHARE) }).pipe(
        tap(() => report(DOWNLOAD_SHARE, "starting")),
        concatMap(() => load({ onProgress: spanOf(report, DOWNLOAD_SHARE, 1) })),
      );
      const { source } = await toPromise(prepared$, signal);
      // Left in the store, the graph that failed would be tried first on every visit.
      if (supervisor.health().halfFailed) await discard([source, "q4f16"]);
      report(1, "starting");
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
      const { source } = describeModel(id);
      await removeSource(source);
      forgetInterruption(source);
      await releaseIfRemoved();
      announceChange();
    },
    dispose: supervisor.release,
  };
}
