import {
  catchError,
  concat,
  EMPTY,
  endWith,
  ignoreElements,
  Observable,
  of,
  map,
  Subject,
  switchMap,
  takeUntil,
  tap,
} from "rxjs";
import { word, WordedError } from "../../shared/wording";
import { brokenReply } from "../broken-reply";
import { isCached } from "./detection";
import { deadline } from "../../shared/operators/deadline";
import type { ProviderPort } from "../provider-port";
import { type Acquired, type ProviderSource } from "../provider-source";
import { phaseOf, type State } from "./reducer";
import type { StatusStore } from "./status-store";
import { redetect, transfer } from "./prepare-model";

export interface Lifecycle extends ProviderSource {
  /** Gets the model ready. All who overlap share one download, and any one of them cancels it by leaving. */
  readonly prepare$: Observable<never>;
  /** Counts as a reply under way for as long as it is subscribed. */
  readonly replying$: Observable<never>;
  /** Emits once whether the model may be loaded unasked. It may not if that killed the page before. */
  readonly mayWarm$: Observable<boolean>;
  /** Emits before the model changes, for work that gives way to that. */
  readonly changing$: Observable<void>;
  /** Runs the work that `plan` returns while no one else has the model, then detects again. */
  change(plan: (state: State) => Observable<unknown>): Observable<never>;
}

const CHANGE_TIMEOUT_MS = 60_000;

const isSettled = ({ detecting, changes }: State): boolean => !detecting && changes === 0;

const wasInterrupted = ({ found }: State): boolean =>
  found?.availability.state === "needs-download" && found.availability.interrupted === true;

export function createLifecycle(store: StatusStore): Lifecycle {
  const cancel$ = new Subject<void>();
  const changing$ = new Subject<void>();

  function bringIn({ found, transfer: underWay }: State): Observable<never> {
    if (underWay) return underWay.done$;
    if (found?.availability.state === "unavailable") {
      const { reason, sentence } = found.availability;
      throw sentence ? new WordedError(sentence) : new Error(reason);
    }
    return found?.engine && found.availability.state !== "available"
      ? transfer(store, found.engine, isCached(found))
      : EMPTY;
  }

  /** `failure` is that of a load that this same caller waited for. */
  function acquire(dropped?: ProviderPort, failure?: unknown): Observable<Acquired> {
    return store.when(isSettled).pipe(
      switchMap((state) => {
        const phase = phaseOf(state);
        const engine = state.found?.engine;
        if (phase === "loading" || (phase === "ready" && isCached(state.found))) {
          // However the load ends, the state then says what to do next.
          const next = (error?: unknown) => acquire(engine?.provider.broken ? engine : dropped, error);
          return bringIn(state).pipe(
            endWith(undefined),
            catchError((error: unknown) => of(error)),
            switchMap(next),
          );
        }
        if (phase === "ready" && engine) return of({ type: "port", port: engine } as const);
        if (dropped)
          return of({
            type: "no-fallback",
            reply: brokenReply(dropped.provider, phase === "needs-download"),
          } as const);
        if (failure instanceof Error) throw failure;
        throw new WordedError(
          (isCached(state.found) ? state.error : undefined) ?? { code: "status.not-ready" },
        );
      }),
    );
  }

  function change(plan: (state: State) => Observable<unknown>): Observable<never> {
    return store
      .when(({ found }) => found)
      .pipe(
        switchMap((state) => {
          if (state.replies === 0) changing$.next();
          if (state.replies > 0 || store.state().transfer) {
            throw new Error(`Error [busy]: ${word({ code: "status.busy" }, store.wording())}`);
          }
          const work$ = plan(state).pipe(deadline(CHANGE_TIMEOUT_MS), ignoreElements());
          store.dispatch({ type: "change", by: 1 });
          return concat(work$, redetect(store)).pipe(
            tap({ finalize: () => store.dispatch({ type: "change", by: -1 }) }),
          );
        }),
      );
  }

  return {
    acquire,
    recheck: () => store.dispatch({ type: "detect" }),
    // A quiet detection is not waited for: the click's user activation would run out.
    prepare$: store
      .when(({ found, changes }) => found && changes === 0)
      .pipe(
        switchMap(bringIn),
        catchError((error: unknown) => {
          // A provider that broke may have left the field to one that needs nothing.
          if (phaseOf(store.state()) === "ready") return EMPTY;
          throw error;
        }),
        tap({ unsubscribe: () => cancel$.next() }),
        takeUntil(cancel$),
      ),
    replying$: new Observable<never>(() => {
      store.dispatch({ type: "reply", by: 1 });
      return () => store.dispatch({ type: "reply", by: -1 });
    }),
    mayWarm$: store.when(isSettled).pipe(map((state) => !wasInterrupted(state))),
    changing$,
    change,
  };
}
