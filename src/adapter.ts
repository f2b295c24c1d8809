import {
  catchError,
  defer,
  distinctUntilChanged,
  lastValueFrom,
  map,
  merge,
  mergeMap,
  of,
  pairwise,
  skip,
  Subject,
  Subscription,
  takeUntil,
  type Observable,
} from "rxjs";
import { RUN_OPTIONS, settingsOf } from "./agent/settings";
import { check, checkNames } from "./shared/options";
import { checkProviders, defaultProviders } from "./defaults";
import { word, WordedError } from "./shared/wording";
import { portOf, safely } from "./streams/provider-port";
import { iterate } from "./shared/operators/iterate";
import { loop$, prefetchLoop } from "./streams/run/lazy-loop";
import { createLifecycle } from "./streams/status/model-lifecycle";
import { removal, selection } from "./streams/status/model-choice";
import { untilRunEnds } from "./streams/run/parts";
import { inputsOf, runAgent } from "./streams/run/run";
import { choicesOf, pickerOf } from "./streams/status/public-status";
import { aborted } from "./shared/operators/abort";
import { createStatusStore, type StatusStore } from "./streams/status/status-store";
import { warm } from "./streams/status/warm";
import type { LocalAdapter, LocalAdapterOptions, RunOverrides } from "./types/adapter";
import type { Diagnostic } from "./types/diagnostic";
import type { AgentRunRequest } from "./types/widget";

const PROVIDER_OPTIONS = ["providers", "model", "models", "dtype", "worker"];

/** The widget's contract lets a site pass these, and has the adapter ignore them. */
const IGNORED_OPTIONS = ["maxTools", "maxInputTokens"];

/** The default name says where the visitor's text goes, so it follows a provider that is not on the device. */
function defaultName(store: StatusStore): Pick<LocalAdapter, "label" | "labelParts"> {
  const remote = () => [store.status().provider].find((provider) => provider?.onDevice === false);
  return {
    get label() {
      return remote()?.label ?? "On-device";
    },
    get labelParts() {
      return remote() ? undefined : ({ kind: "on-device" } as const);
    },
  };
}

/** An on-device assistant for the chat widget. It does nothing until it is first asked for its status or a reply. */
export function createLocalAdapter(options: LocalAdapterOptions = {}): LocalAdapter {
  // Wrong options throw here, and not on a visitor's first message.
  checkNames("createLocalAdapter", options, [
    "label",
    ...RUN_OPTIONS,
    ...PROVIDER_OPTIONS,
    ...IGNORED_OPTIONS,
  ]);
  const { label } = options;
  const runOptions = { ...options, maxTools: undefined };
  settingsOf(runOptions);
  check("label", label, typeof (label ?? "") === "string", "a string");
  const providers = checkProviders(options.providers ?? defaultProviders(options));

  const ports = providers.map(portOf);
  const store = createStatusStore(ports, options.wording);
  const lifecycle = createLifecycle(store);
  const reported$ = new Subject<Diagnostic>();
  const shared = {
    loop$,
    providers: lifecycle,
    report: (diagnostic: Diagnostic) => reported$.next(diagnostic),
  };

  const fallbacks$ = store.state$.pipe(
    map(({ detected }) => detected?.port?.provider),
    distinctUntilChanged(),
    pairwise(),
    mergeMap(([left]) =>
      left?.broken ? [{ type: "fallback", from: left.id, reason: left.broken } as const] : [],
    ),
  );

  // A subscription runs its teardown only once.
  const lifetime = new Subscription(() => {
    store.dispatch({ type: "dispose" });
    for (const provider of providers) safely(() => provider.dispose?.());
  });

  function startInBrowser(): void {
    if (typeof window !== "undefined" && store.state().jobs === 0) store.dispatch({ type: "start" });
  }

  function status() {
    startInBrowser();
    return store.status();
  }

  /** Resolves when the work has ended, or rejects in the visitor's language. */
  function finished(work$: Observable<never>): Promise<undefined> {
    const worded$ = work$.pipe(
      catchError((error: unknown) => {
        if (error instanceof WordedError) error.message = word(error.sentence, store.wording());
        throw error;
      }),
    );
    return lastValueFrom(worded$, { defaultValue: undefined });
  }

  function run$(request: AgentRunRequest, demand$: Observable<unknown>, overrides: RunOverrides = {}) {
    const { wording = options.wording, onTrace = options.onTrace } = overrides;
    const { call, stop$ } = inputsOf(request);
    const inputs = { ...shared, call, demand$, stop$: merge(stop$, store.disposed$) };
    return merge(lifecycle.replying$, runAgent(request, { ...runOptions, wording, onTrace }, inputs)).pipe(
      untilRunEnds,
    );
  }

  const members: Omit<LocalAdapter, "label"> = {
    id: "local",
    status,
    status$: Object.assign(
      defer(() => {
        startInBrowser();
        return store.status$;
      }),
      { getValue: status },
    ),
    subscribe(listener) {
      const subscription = store.status$
        .pipe(skip(1))
        .subscribe({ next: () => safely(listener), error: console.error });
      return () => subscription.unsubscribe();
    },
    diagnostics$: merge(reported$, fallbacks$, ...ports.map(({ diagnostics$ }) => diagnostics$)).pipe(
      takeUntil(store.disposed$),
    ),
    prepare(signal) {
      prefetchLoop();
      return finished(lifecycle.prepare$.pipe(takeUntil(aborted(signal))));
    },
    warm: (request) => finished(warm(request, runOptions, shared)),
    wording: () => store.wording(),
    models: () => choicesOf(store.state(), store.wording()),
    selectModel: (id) => finished(lifecycle.change((state) => selection(pickerOf(state), id))),
    removeModel: (id) => finished(lifecycle.change(() => removal(providers, id))),
    run: (request) => iterate((demand$) => run$(request, demand$)),
    run$: (request, overrides) => run$(request, of(true), overrides),
    dispose: () => lifetime.unsubscribe(),
  };
  return Object.assign(label === undefined ? defaultName(store) : { label }, members);
}
