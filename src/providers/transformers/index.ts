import { asyncScheduler, concatMap, defer, merge, type Observable, observeOn, Subject } from "rxjs";
import { WordedError } from "../../shared/wording";
import { announceChange, storageChanges$ } from "../../storage/tab-broadcast";
import { readManifest, removeSource } from "../../storage/database";
import { codeNotLoaded } from "../../shared/errors";
import type { Diagnostic } from "../../types/diagnostic";
import type { LocalModelChoice, LocalProvider } from "../../types/provider";
import { describeModel } from "../../models/catalogue";
import { storedDtype } from "../../worker/protocol";
import { HEALTHY } from "./health";
import { forgetInterruption, wasInterrupted } from "./interruption";
import type { Operations } from "./worker-operations";
import { checkOptions } from "../../shared/options";
import { offeredModels, OPTION_RULES } from "./options";
import type { TransformersProviderOptions } from "../../types/options";
import { toPromise } from "../../shared/operators/to-promise";
import { createSizes } from "./sizes";
import type { Supervisor } from "./supervisor";
import { createLoadPlanner, isPlan, type Plan } from "./load-plan";
import { toAvailability, toChoice } from "./availability";

/** Bundlers find the worker by this exact form. The path is the one that it has in the built package. */
const ownWorker = () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" });

/** Runs a model in a worker, on WebGPU or WebAssembly, and keeps its files in IndexedDB. */
export function createTransformersProvider(options: TransformersProviderOptions = {}): LocalProvider {
  checkOptions("createTransformersProvider", options, OPTION_RULES);
  const { first, ids } = offeredModels(options);
  const sizes = createSizes();
  const planFor = createLoadPlanner(options, sizes.sizeOf);
  const diagnostics$ = new Subject<Diagnostic>();
  const offerChanged$ = new Subject<void>();
  /** Absent until the first operation. */
  let supervisor: Supervisor | undefined;
  let selected = first;
  let choices: readonly LocalModelChoice[] = [];
  let checks = 0;

  const health = () => supervisor?.health() ?? HEALTHY;
  const planOf = (id: string, mayFetch: boolean) =>
    planFor(id, id === selected ? health() : HEALTHY, mayFetch);

  async function selectedPlan(mayFetch: boolean): Promise<Plan> {
    const plan = await planOf(selected, mayFetch);
    if (!isPlan(plan)) throw new WordedError(plan);
    return plan;
  }

  /** Runs an operation on the worker. The code for that is imported on first use, like the worker itself. */
  function perform<T>(work: (operations: Operations) => Observable<T>, signal?: AbortSignal): Promise<T> {
    const done$ = defer(() => import("./operations-chunk").catch(codeNotLoaded)).pipe(
      concatMap(({ createOperations, createSupervisor }) => {
        supervisor ??= createSupervisor(options.worker ?? ownWorker, {
          report: (diagnostic) => diagnostics$.next(diagnostic),
          onOfferChanged: () => offerChanged$.next(),
        });
        return work(createOperations(supervisor, selectedPlan, options));
      }),
    );
    return toPromise(done$, signal);
  }

  /** Unloads a model that was removed, since the browser cannot free its files while the worker holds them. */
  async function releaseIfRemoved() {
    const loaded = supervisor?.loaded();
    if (loaded && !(await readManifest([loaded.source, storedDtype(loaded)]))?.whole) supervisor?.release();
  }

  async function availability() {
    const [id, check] = [selected, ++checks];
    const plan = await planOf(id, true);
    const stored = isPlan(plan) && plan.stored;
    // A return visit asks the network for nothing, not even for the sizes of the other models.
    const choiceOf = async (other: string) =>
      toChoice(other, other === id ? plan : await planOf(other, !stored), other === id);
    const listed = typeof document === "undefined" ? [] : await Promise.all(ids.map(choiceOf));
    // A slow check must not undo what a later one has found.
    if (check === checks) choices = listed;
    await releaseIfRemoved();
    const interrupted = stored && (await wasInterrupted(plan.model.source));
    return toAvailability(plan, !!supervisor?.loaded(), health(), interrupted);
  }

  return {
    id: "transformers",
    label: "transformers.js",
    onDevice: true,
    get broken() {
      return supervisor?.broken()?.message;
    },
    get brokenSentence() {
      return supervisor?.broken()?.sentence;
    },
    diagnostics$: diagnostics$.asObservable(),
    // A fault's signal is deferred, so that detection runs after the error status is set, and can replace it.
    changes$: merge(storageChanges$, sizes.late$, offerChanged$.pipe(observeOn(asyncScheduler))),
    availability,
    models: () => choices,

    async prepare(onProgress, signal) {
      // Not awaited: Firefox asks the visitor about persistent storage, and the download need not wait.
      void (globalThis.navigator as Partial<Navigator> | undefined)?.storage?.persist().catch(() => false);
      await perform(({ prepare }) => prepare(onProgress), signal);
      // Other tabs are told only now, or they would show as ready a model that then fails to load.
      announceChange();
    },
    async load(onProgress, signal) {
      await perform(({ load }) => load(onProgress), signal);
    },
    fits: (prompt, signal) => perform(({ fits }) => fits(prompt), signal),
    warm: (prefix, signal, onRead) => perform(({ warm }) => warm(prefix, onRead), signal),
    async generate(request) {
      const model = selected;
      return { ...(await perform(({ generate }) => generate(request), request.signal)), model };
    },

    selectModel(id) {
      if (!ids.includes(id)) throw new Error(`Unknown model "${id}". The choices are: ${ids.join(", ")}.`);
      if (id === selected) return;
      selected = id;
      supervisor?.release();
      supervisor?.resetHealth();
    },
    async removeModel(id) {
      const { source } = describeModel(id);
      await removeSource(source);
      forgetInterruption(source);
      await releaseIfRemoved();
      announceChange();
    },
    dispose: () => supervisor?.release(),
  };
}
