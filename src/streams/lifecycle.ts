import {
  catchError,
  concat,
  defer,
  EMPTY,
  ignoreElements,
  Observable,
  of,
  onErrorResumeNext,
  Subject,
  switchMap,
  takeUntil,
  tap,
} from "rxjs";
import { brokenReply } from "../agent/broken";
import { isCached } from "./detection";
import { deadline } from "./deadline";
import type { Engine } from "./engine";
import { NoFallback, type Supply } from "./supply";
import { statusOf, type State } from "./state";
import type { Store } from "./status";
import { redetect, transfer } from "./transfer";

export interface Lifecycle extends Supply {
  /** Gets the model ready. All who overlap share one download, and any one of them cancels it by leaving. */
  readonly prepare$: Observable<never>;
  /** Counts as a reply under way for as long as it is subscribed. */
  readonly replying$: Observable<never>;
  /** Emits before the model changes, for work that gives way to that. */
  readonly changing$: Observable<void>;
  /** Runs the work that `plan` returns while no one else has the model, then detects again. */
  change(plan: (state: State) => Observable<unknown>): Observable<never>;
}

const CHANGE_TIMEOUT_MS = 60_000;
const NOT_READY = "The on-device model isn't ready: download it first.";
const BUSY = "Error [busy]: The model can't be changed during a reply, a download or a load.";

const isSettled = ({ detecting, changes }: State): boolean => !detecting && changes === 0;

export function createLifecycle(store: Store): Lifecycle {
  const cancel$ = new Subject<void>();
  const changing$ = new Subject<void>();

  function bringIn({ found, transfer: underWay }: State): Observable<never> {
    if (underWay) return underWay.done$;
    if (found?.availability.state === "unavailable") throw new Error(found.availability.reason);
    return found?.engine && found.availability.state !== "available"
      ? transfer(store, found.engine, isCached(found))
      : EMPTY;
  }

  function acquire(dropped?: Engine): Observable<Engine> {
    return store.when(isSettled).pipe(
      switchMap((state) => {
        const { state: shown } = statusOf(state);
        const engine = state.found?.engine;
        if (shown === "loading" || (shown === "ready" && isCached(state.found))) {
          // However the load ends, the state then says what to do next.
          const next$ = defer(() => acquire(engine?.provider.broken ? engine : dropped));
          return concat(onErrorResumeNext(bringIn(state)), next$);
        }
        if (shown === "ready" && engine) return of(engine);
        throw dropped
          ? new NoFallback(brokenReply(dropped.provider, shown === "needs-download"))
          : new Error(NOT_READY);
      }),
    );
  }

  function change(plan: (state: State) => Observable<unknown>): Observable<never> {
    return store
      .when(({ found }) => found)
      .pipe(
        switchMap((state) => {
          if (state.replies === 0) changing$.next();
          if (state.replies > 0 || store.state().transfer) throw new Error(BUSY);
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
          if (statusOf(store.state()).state === "ready") return EMPTY;
          throw error;
        }),
        tap({ unsubscribe: () => cancel$.next() }),
        takeUntil(cancel$),
      ),
    replying$: new Observable<never>(() => {
      store.dispatch({ type: "reply", by: 1 });
      return () => store.dispatch({ type: "reply", by: -1 });
    }),
    changing$,
    change,
  };
}
