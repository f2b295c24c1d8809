import { asyncScheduler, concatMap, defer, merge, type Observable, observeOn } from "rxjs";
import { WordedError } from "../../shared/wording";
import { announceChange, storageChanges$ } from "../../storage/changes";
import { readManifest, removeSource } from "../../storage/database";
import { codeNotLoaded } from "../../shared/errors";
import type { LocalModelChoice, LocalProvider } from "../../types/provider";
import { describeModel } from "../../models/catalogue";
import { storedDtype } from "../../worker/protocol";
import { HEALTHY } from "./fault-policy";
import { forgetInterruption, wasInterrupted } from "./interruption";
import type { Operations } from "./operations";
import { checkOptions } from "../../shared/options";
import { offeredModels, OPTION_RULES } from "./options";
import type { TransformersProviderOptions } from "../../types/options";
import { toPromise } from "../../shared/operators/to-promise";
import { createSizes } from "./sizes";
import { createSupervisor } from "./supervisor";
import { createSurvey, isPlan, type Plan } from "./load-plan";
import { toAvailability, toChoice } from "./availability";

/** Runs a model in a worker, on WebGPU or WebAssembly, and keeps its files in IndexedDB. */
export function createTransformersProvider(options: TransformersProviderOptions = {}): LocalProvider {
  checkOptions("createTransformersProvider", options, OPTION_RULES);
  const { first, ids } = offeredModels(options);
  const sizes = createSizes();
  const survey = createSurvey(options, sizes.sizeOf);
  const supervisor = createSupervisor(options.worker);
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

  /** The code that talks to the worker is imported when the worker's own is first needed. */
  function perform<T>(work: (operations: Operations) => Observable<T>, signal?: AbortSignal): Promise<T> {
    const done$ = defer(() => import("./operations-chunk").catch(codeNotLoaded)).pipe(
      concatMap(({ createOperations }) => work(createOperations(supervisor, plan, options))),
    );
    return toPromise(done$, signal);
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
    changes$: merge(storageChanges$, sizes.late$, supervisor.setbacks$.pipe(observeOn(asyncScheduler))),
    availability,
    models: () => choices,

    async prepare(onProgress, signal) {
      // Firefox asks the visitor, who need not answer before the download starts.
      void (globalThis.navigator as Partial<Navigator> | undefined)?.storage?.persist().catch(() => false);
      await perform(({ prepare }) => prepare(onProgress), signal);
      // Any sooner, and a model that then failed to load would already show as ready.
      announceChange();
    },
    async load(onProgress, signal) {
      await perform(({ load }) => load(onProgress), signal);
    },
    fits: (prompt) => perform(({ fits }) => fits(prompt)),
    warm: (opening, signal) => perform(({ warm }) => warm(opening), signal),
    async generate(request) {
      const model = selected;
      return { ...(await perform(({ generate }) => generate(request), request.signal)), model };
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
