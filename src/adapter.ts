import {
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
  takeUntil,
  takeWhile,
  type Observable,
} from "rxjs";
import { check, settingsOf } from "./agent/settings";
import { checkProviders, defaultProviders } from "./defaults";
import { engineOf, safely } from "./streams/engine";
import { iterate } from "./streams/iterate";
import { loop$, prefetchLoop } from "./streams/lazy-loop";
import { createLifecycle } from "./streams/lifecycle";
import { removal, selection } from "./streams/models";
import { isMidRun } from "./streams/parts";
import { portsOf, runAgent } from "./streams/run";
import { aborted } from "./streams/signals";
import { DISPOSED } from "./streams/state";
import { createStore } from "./streams/status";
import { warm } from "./streams/warm";
import type { LocalAdapter, LocalAdapterOptions } from "./types/adapter";
import type { Diagnostic } from "./types/diagnostic";
import type { AgentRunRequest } from "./types/widget";

const finished = (work$: Observable<never>) => lastValueFrom(work$, { defaultValue: undefined });

/** An on-device assistant for the chat widget. It does nothing until it is first asked for its status or a reply. */
export function createLocalAdapter(options: LocalAdapterOptions = {}): LocalAdapter {
  const { label, instructions, maxSteps, stepTimeoutMs } = options;
  const runOptions = { instructions, maxSteps, stepTimeoutMs };
  // Wrong options throw here, and not on a visitor's first message.
  settingsOf(runOptions);
  check("label", label, typeof (label ?? "") === "string", "a string");
  const providers = checkProviders(options.providers ?? defaultProviders(options));

  const engines = providers.map(engineOf);
  const store = createStore(engines);
  const lifecycle = createLifecycle(store);
  const reported$ = new Subject<Diagnostic>();
  const shared = { loop$, supply: lifecycle, report: (diagnostic: Diagnostic) => reported$.next(diagnostic) };

  const fallbacks$ = store.state$.pipe(
    map(({ found }) => found?.engine?.provider),
    distinctUntilChanged(),
    pairwise(),
    mergeMap(([left]) =>
      left?.broken ? [{ type: "fallback", from: left.id, reason: left.broken } as const] : [],
    ),
  );

  function startInBrowser(): void {
    if (typeof window !== "undefined") store.start();
  }

  function status() {
    startInBrowser();
    return store.status();
  }

  function run$(request: AgentRunRequest, gate$: Observable<unknown>) {
    const { call, stop$ } = portsOf(request);
    const ports = { ...shared, call, gate$, stop$: merge(stop$, store.disposed$) };
    return merge(lifecycle.replying$, runAgent(request, runOptions, ports)).pipe(takeWhile(isMidRun, true));
  }

  return {
    id: "local",
    label: label ?? "On-device",
    ...(label === undefined && { labelParts: { kind: "on-device" } }),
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
    diagnostics$: merge(reported$, fallbacks$, ...engines.map(({ diagnostics$ }) => diagnostics$)).pipe(
      takeUntil(store.disposed$),
    ),
    prepare(signal) {
      prefetchLoop();
      return finished(lifecycle.prepare$.pipe(takeUntil(aborted(signal))));
    },
    warm: (request) =>
      finished(
        warm(request, runOptions, shared).pipe(takeUntil(merge(lifecycle.changing$, store.disposed$))),
      ),
    models: () => store.state().picker?.provider.models?.() ?? [],
    selectModel: (id) => finished(lifecycle.change(({ picker }) => selection(picker?.provider, id))),
    removeModel: (id) => finished(lifecycle.change(() => removal(providers, id))),
    run: (request) => iterate((gate$) => run$(request, gate$)),
    run$: (request) => run$(request, of(true)),
    dispose() {
      if (store.status() === DISPOSED) return;
      store.dispatch({ type: "dispose" });
      for (const provider of providers) safely(() => provider.dispose?.());
    },
  };
}
